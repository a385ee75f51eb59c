//! What to say when a module has no kernel of the name that a program asks for.

use report::{is_symbol_of, plain_name};

/// The most names that one message lists.
const LISTED: usize = 8;

/// The cause and the cure, given the names of the module's kernels.
pub fn no_such_kernel(wanted: &str, kernels: &[&str]) -> String {
    let advice = match kernels.iter().find(|symbol| is_symbol_of(symbol, wanted)) {
        Some(name) if plain_name(name).ends_with("<...>") => format!(
            "it is a template, whose instance C++ has named `{name}`; ask for that name, or wrap \
             it in an `extern \"C\"` kernel"
        ),
        Some(name) => {
            format!("C++ has renamed it to `{name}`; declare it `extern \"C\" __global__`")
        }
        None if kernels.is_empty() => {
            "it has none at all; declare the function `extern \"C\" __global__`".into()
        }
        None => nearest_first(wanted, kernels),
    };
    format!("the module has no kernel `{wanted}`: {advice}")
}

fn nearest_first(wanted: &str, kernels: &[&str]) -> String {
    let mut names = kernels.to_vec();
    names.sort_by_cached_key(|name| distance(&name.to_lowercase(), &wanted.to_lowercase()));
    let listed = Vec::from_iter(names.iter().take(LISTED).map(|name| format!("`{name}`")));
    let more = if names.len() > LISTED { " and others" } else { "" };
    format!(
        "it has {}{more}; check the spelling, and that the function is `extern \"C\" __global__`",
        listed.join(", ")
    )
}

/// How many letters must be added, dropped or changed to make one name the other.
fn distance(one: &str, other: &str) -> usize {
    let mut row = Vec::from_iter(0..=other.len());
    for ours in one.bytes() {
        let mut next = vec![row[0] + 1];
        for (index, theirs) in other.bytes().enumerate() {
            let changed = row[index] + usize::from(ours != theirs);
            next.push(changed.min(row[index + 1] + 1).min(next[index] + 1));
        }
        row = next;
    }
    row[other.len()]
}
