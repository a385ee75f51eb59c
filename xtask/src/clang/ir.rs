//! Two changes to clang's IR before it is optimised, without which budgets would be unfair.

/// The widest access to memory that a thread has, in bytes.
const WIDEST: usize = 16;
/// A larger struct stays a `memcpy`, which becomes a loop.
const LARGEST_COPY: usize = 128;

/// Applies both changes to the text of a module.
pub fn adjust(ir: &str, is_relocatable: bool) -> String {
    let adjusted = ir.lines().enumerate().map(|(number, line)| {
        let private = if is_relocatable { None } else { private_function(line) };
        private.or_else(|| wide_copy(line, number)).unwrap_or(line.into()) + "\n"
    });
    adjusted.collect()
}

/// Makes a `__device__` function private to its file. Otherwise a copy that nothing calls would stay
/// in the PTX after it has been inlined, and its local memory and its instructions would count.
fn private_function(line: &str) -> Option<String> {
    let rest = line.strip_prefix("define dso_local ").filter(|it| !it.contains("ptx_kernel"))?;
    Some(format!("define internal {rest}"))
}

/// Turns the copy of a struct such as a `float4` into loads and stores of 16 bytes, which are split
/// again unless they prove to be aligned. Clang makes it a `memcpy`, which moves 8 bytes at most.
fn wide_copy(line: &str, number: usize) -> Option<String> {
    let call = line.trim_start().strip_prefix("call void @llvm.memcpy.p0.p0.i64(")?;
    let (arguments, notes) = call.split_once(", i1 false)")?;
    let (pointers, bytes) = arguments.rsplit_once(", i64 ")?;
    let (to, from) = pointers.strip_prefix("ptr align ")?.split_once(", ptr align ")?;
    let ((to_alignment, to), (from_alignment, from)) = (aligned(to)?, aligned(from)?);
    let bytes = bytes.parse::<usize>().ok()?;
    if bytes == 0 || bytes % WIDEST != 0 || bytes > LARGEST_COPY {
        return None;
    }
    let place = notes.split(',').find(|note| note.starts_with(" !dbg "));
    let place = place.map(|note| format!(",{note}")).unwrap_or_default();
    let pieces = (0..bytes).step_by(WIDEST).map(|at| {
        let name = format!("%wide.{number}.{at}");
        format!(
            "  {name}.from = getelementptr inbounds i8, ptr {from}, i64 {at}\n  \
             {name}.to = getelementptr inbounds i8, ptr {to}, i64 {at}\n  \
             {name} = load <4 x i32>, ptr {name}.from, align {from_alignment}{place}\n  \
             store <4 x i32> {name}, ptr {name}.to, align {to_alignment}{place}"
        )
    });
    Some(Vec::from_iter(pieces).join("\n"))
}

/// Splits `4 %pointer` into the alignment of each piece, and the pointer.
fn aligned(argument: &str) -> Option<(usize, &str)> {
    let (alignment, pointer) = argument.split_once(' ')?;
    Some((WIDEST.min(alignment.parse().ok()?), pointer))
}

#[cfg(test)]
mod tests {
    use super::adjust;

    #[test]
    fn a_copy_of_whole_pieces_is_widened_and_keeps_its_alignments_and_its_line() {
        let copy = |bytes| {
            let arguments = format!("ptr align 32 %a, ptr align 4 %b, i64 {bytes}, i1 false");
            format!("  call void @llvm.memcpy.p0.p0.i64({arguments}), !dbg !7\n")
        };
        assert_eq!(adjust(&copy(24), false), copy(24));
        let wide = adjust(&copy(32), false);
        assert!(wide.contains("load <4 x i32>, ptr %wide.0.0.from, align 4, !dbg !7\n"), "{wide}");
        assert!(wide.ends_with("ptr %wide.0.16.to, align 16, !dbg !7\n"), "{wide}");
    }

    #[test]
    fn a_function_is_private_unless_it_is_a_kernel_or_may_be_linked() {
        let both = "define dso_local void @f() {\ndefine dso_local ptx_kernel void @k() {\n";
        assert_eq!(adjust(both, true), both);
        assert_eq!(adjust(both, false), both.replacen("dso_local", "internal", 1));
    }
}
