//! Changes to clang's IR before it is optimised, which make its kernels behave like NVRTC's.

/// The widest access to memory that a thread has, in bytes.
const WIDEST: usize = 16;
/// A larger struct stays a `memcpy`, which becomes a loop.
const LARGEST_COPY: usize = 128;

/// Applies all changes to the text of a module.
pub fn adjust(ir: &str, is_relocatable: bool) -> String {
    let (mut adjusted, mut is_unoptimised) = (String::new(), false);
    for (number, line) in ir.lines().enumerate() {
        if let Some(attributes) = line.strip_prefix("; Function Attrs:") {
            is_unoptimised = attributes.contains("optnone");
        }
        let changed = (private_function(line).filter(|_| !is_relocatable))
            .or_else(|| with_clusters(line, ir))
            .or_else(|| wide_copy(line, number))
            .or_else(|| with_address_taken(line).filter(|_| is_unoptimised));
        adjusted.extend([changed.as_deref().unwrap_or(line), "\n"]);
    }
    adjusted
}

/// Takes the address of a local variable, and does nothing with it. All of them share one array in
/// the PTX, and the emulator tells where each ends by where the next one's address is taken.
fn with_address_taken(line: &str) -> Option<String> {
    let (variable, _) = line.trim_start().split_once(" = alloca ")?;
    Some(format!("{line}\n  call void asm sideeffect \"\", \"l\"(ptr {variable})"))
}

/// Makes a `__device__` function private to its file. Otherwise a copy that nothing calls would stay
/// in the PTX after it has been inlined, and its local memory and its instructions would count.
fn private_function(line: &str) -> Option<String> {
    let rest = line.strip_prefix("define dso_local ").filter(|it| !it.contains("ptx_kernel"))?;
    Some(format!("define internal {rest}"))
}

/// Gives a kernel the shape of its clusters, which `__cluster_dims__` has left in an annotation:
/// `{ ptr @kernel, ..., ptr @.args }`, where `@.args` is a constant such as `{ i32 2, i32 1, i32 1 }`.
fn with_clusters(line: &str, ir: &str) -> Option<String> {
    let kernel = line.strip_prefix("define ")?.split_once('@')?.1.split_once('(')?.0;
    let global = |name: &str| ir.lines().find(|line| line.starts_with(&format!("@{name} = ")));
    let (_, annotation) = global("llvm.global.annotations")?.split_once(&format!("@{kernel},"))?;
    let arguments = annotation.split_once(" }")?.0.rsplit_once('@')?.1.split(' ').next()?;
    let values = global(arguments)?.rsplit_once("{ ")?.1.split_once(" }")?.0;
    let sizes = Vec::from_iter(values.split(", ").filter_map(|value| value.split(' ').nth(1)));
    let (head, rest) = line.rsplit_once(" #")?;
    Some(format!("{head} \"nvvm.cluster_dim\"=\"{}\" #{rest}", sizes.join(",")))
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
    fn a_kernel_gets_the_clusters_of_its_annotation() {
        let ir = "@.args = constant { i32, i32 } { i32 4, i32 2 }, section \"llvm.metadata\"\n\
            @llvm.global.annotations = [{ ptr, ptr } { ptr @k, ptr @.args }]\n\
            define ptx_kernel void @k() #0 {\ndefine ptx_kernel void @other() #0 {\n";
        assert_eq!(adjust(ir, false), ir.replace("@k()", r#"@k() "nvvm.cluster_dim"="4,2""#));
    }

    #[test]
    fn a_function_is_private_unless_it_is_a_kernel_or_may_be_linked() {
        let both = "define dso_local void @f() {\ndefine dso_local ptx_kernel void @k() {\n";
        assert_eq!(adjust(both, true), both);
        assert_eq!(adjust(both, false), both.replacen("dso_local", "internal", 1));
    }
}
