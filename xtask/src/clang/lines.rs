//! Gives clang's PTX the calls through which each line was inlined, as NVRTC's has them.
//!
//! Without them, a finding inside cooperative groups could name only a line of NVIDIA's header. Clang
//! has them in a comment: `.loc 2 80 5 // sync.h:80:5 @[ k.cu:12:3 ]`.

use std::fmt::Write;

/// PTX wants a name for each inlined function. They all get this one, which is empty.
const NAMELESS: &str = "$L__nameless";

/// Writes the `.loc` and `.file` directives of `ptx` anew, from those comments.
pub fn with_callers(ptx: &str) -> String {
    let (mut text, mut files, mut previous) = (String::new(), Vec::new(), Vec::new());
    for line in ptx.lines() {
        let directive = line.split_whitespace().next();
        if let (Some(".loc"), Some((_, comment))) = (directive, line.split_once("// ")) {
            let frames = comment.trim_end_matches(" ]").rsplit(" @[ ");
            let chain = Vec::from_iter(frames.map(|frame| location(frame, &mut files)));
            // The outermost call comes first, and those that have not changed need no repeating.
            let known = chain.iter().zip(&previous).take_while(|(new, old)| new == old).count();
            for at in known.min(chain.len() - 1)..chain.len() {
                _ = write!(text, "\t.loc\t{}", chain[at]);
                if at > 0 {
                    _ = write!(text, ", function_name {NAMELESS}, inlined_at {}", chain[at - 1]);
                }
                text.push('\n');
            }
            previous = chain;
        } else if directive != Some(".file") {
            _ = writeln!(text, "{line}");
        }
    }
    for (file, number) in files.iter().zip(1..) {
        _ = writeln!(text, "\t.file\t{number} \"{}\"", file.replace('\\', "/"));
    }
    text + &format!("\t.section\t.debug_str\n\t{{\n{NAMELESS}:\n.b8 0\n\t}}\n")
}

/// Turns `k.cu:12:3` or `k.cu:12` into the file's number, the line and the column.
fn location<'a>(frame: &'a str, files: &mut Vec<&'a str>) -> String {
    let last_number = |text: &'a str| {
        text.rsplit_once(':').and_then(|(rest, last)| Some((rest, last.parse::<u32>().ok()?)))
    };
    let (rest, last) = last_number(frame).unwrap_or((frame, 0));
    let (file, line, column) = last_number(rest).map_or((rest, last, 0), |(a, b)| (a, b, last));
    let index = files.iter().position(|known| *known == file).unwrap_or(files.len());
    if index == files.len() {
        files.push(file);
    }
    format!("{} {line} {column}", index + 1)
}

#[cfg(test)]
mod tests {
    use super::with_callers;

    #[test]
    fn the_calls_in_a_comment_become_directives() {
        let ptx = "\t.loc\t1 80 5 // sync.h:80:5 @[ my k.cu:12 ]\n\tbar.sync 0;\n\
            \t.loc\t1 81 5 // sync.h:81:5 @[ my k.cu:12 ]\n\t.file\t1 \"sync.h\"\n";
        let inlined = ", function_name $L__nameless, inlined_at 1 12 0";
        let expected = format!(
            "\t.loc\t1 12 0\n\t.loc\t2 80 5{inlined}\n\tbar.sync 0;\n\t.loc\t2 81 5{inlined}\n\
             \t.file\t1 \"my k.cu\"\n\t.file\t2 \"sync.h\"\n"
        );
        assert!(with_callers(ptx).starts_with(&expected), "{}", with_callers(ptx));
    }
}
