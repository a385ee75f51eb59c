//! Writing a file so that nobody ever sees half of it.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// Lets `encode` make the whole content, which then replaces that of `path` in one step.
pub fn save(path: &Path, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    let saved = encode(&mut bytes).and_then(|()| Ok(common::platform::replace_file(path, &bytes)?));
    saved.with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file in a format of the caller's own.
pub fn save_text(path: &Path, text: &str) -> Result<()> {
    save(path, |file| Ok(file.write_all(text.as_bytes())?))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failure_leaves_the_old_file_and_nothing_else() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("résultat 1.txt");
        save_text(&path, "old")?;
        let failed = save(&path, |file| {
            write!(file, "new")?;
            anyhow::bail!("out of ink")
        });
        assert!(format!("{:#}", failed.unwrap_err()).ends_with("résultat 1.txt: out of ink"));
        assert_eq!(fs::read_to_string(&path)?, "old");
        assert_eq!(fs::read_dir(&folder)?.count(), 1);
        Ok(())
    }
}
