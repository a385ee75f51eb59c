//! Writing a file so that nobody ever sees half of it.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Lets `encode` fill a temporary file beside `path`, which then takes its place.
pub fn save(path: &Path, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write = || {
        let folder = path.parent().context("that is not the name of a file")?;
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let mut writer = BufWriter::new(draft);
        encode(&mut writer)?;
        writer.into_inner()?.persist(path).map_err(|failure| failure.error)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failure_leaves_the_old_file_and_nothing_else() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("résultat 1.txt");
        save(&path, |file| Ok(write!(file, "old")?))?;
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
