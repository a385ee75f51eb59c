//! The names that C++ gives to kernels.

/// A kernel's name as its source has it, as far as that is simple: `_ZN4mine5scaleIfEEvPT_` is
/// `mine::scale<...>`. A name that is not mangled stays as it is.
pub fn plain_name(symbol: &str) -> String {
    let Some(rest) = symbol.strip_prefix("_Z") else { return symbol.into() };
    let (is_nested, mut rest) = (rest.starts_with('N'), rest.trim_start_matches(['N', 'L']));
    let mut parts = Vec::new();
    while let Some((part, after)) = counted(rest).filter(|_| is_nested || parts.is_empty()) {
        rest = after.strip_prefix('L').filter(|_| is_nested).unwrap_or(after);
        // These stand for an unnamed namespace, and for a library's version.
        if !["_GLOBAL__N", "_INTERNAL_", "CUB_", "THRUST_"].iter().any(|it| part.starts_with(it)) {
            parts.push(part);
        }
    }
    match parts.is_empty() {
        true => symbol.into(),
        false => parts.join("::") + if rest.starts_with('I') { "<...>" } else { "" },
    }
}

/// Whether `symbol` is that of a kernel called `name`, with or without its namespaces.
pub fn is_symbol_of(symbol: &str, name: &str) -> bool {
    let plain = plain_name(symbol);
    let before = plain.trim_end_matches("<...>").strip_suffix(name);
    symbol == name || before.is_some_and(|it| it.is_empty() || it.ends_with("::"))
}

/// Splits off a word that follows its length.
fn counted(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_loses_its_parameters_and_keeps_its_namespaces() {
        for (symbol, name) in [
            ("scale", "scale"),
            ("_Z5scalePf", "scale"),
            ("_Z5scale6float4", "scale"),
            ("_ZL5scalePf", "scale"),
            ("_ZN4mine5scaleIfEEvPT_", "mine::scale<...>"),
            ("_ZN12_GLOBAL__N_15scaleEPf", "scale"),
            ("_Z99short", "_Z99short"),
        ] {
            assert_eq!(super::plain_name(symbol), name);
        }
    }

    #[test]
    fn a_symbol_is_that_of_its_own_kernel_only() {
        let is_scale = |symbol| super::is_symbol_of(symbol, "scale");
        let own = ["scale", "_Z5scalePf", "_ZN4mine5scaleIfEEvPT_", "_ZN12_GLOBAL__N_15scaleEPf"];
        assert_eq!(own.map(is_scale), [true; 4]);
        // The name begins another, ends another, is a parameter's type, and is a namespace.
        let others = ["_Z15scale_and_shiftPf", "_Z7rescalePf", "_Z3add5scale", "_ZN5scale3addEPf"];
        assert_eq!(others.map(is_scale), [false; 4]);
        assert!(super::is_symbol_of("_ZN4mine5scaleEPf", "mine::scale"));
    }
}
