//! A kernel's `printf`. As on a GPU, the host's C library does the formatting.

use std::ffi::CString;

#[cfg(not(all(windows, target_env = "gnu")))]
use libc::snprintf;

use crate::program::Site;
use crate::run::Context;
use crate::state::Flow;

// The C library that MinGW links by default is older than C99, and rounds in its own way.
#[cfg(all(windows, target_env = "gnu"))]
unsafe extern "C" {
    #[link_name = "__mingw_snprintf"]
    fn snprintf(buffer: *mut libc::c_char, len: usize, format: *const libc::c_char, ...) -> i32;
}

/// Hardware takes no more arguments than this after the format.
const MAX_ARGUMENTS: u64 = 32;
/// Strings and fields are cut at this many bytes.
const MAX_TEXT: usize = 1 << 16;

/// The bytes at `address` up to a zero, or the first `limit` of them.
pub fn string(
    cx: &mut Context,
    site: Site,
    lane: usize,
    address: u64,
    limit: usize,
) -> Flow<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < limit.min(MAX_TEXT)
        && let byte @ 1.. = cx.peek(site, lane, address.wrapping_add(bytes.len() as u64), 1)?
    {
        bytes.push(byte as u8);
    }
    Ok(bytes)
}

/// Prints for one lane, and returns the number of arguments that the format used.
pub fn print(cx: &mut Context, site: Site, lane: usize, format: u64, arguments: u64) -> Flow<u64> {
    if format == 0 {
        return Ok(u64::MAX);
    }
    let format = string(cx, site, lane, format, usize::MAX)?;
    let mut call = Call { cx, site, lane, next: arguments, used: 0 };
    let (mut text, mut rest) = (Vec::new(), &format[..]);
    while let Some(&byte) = rest.split_off_first() {
        let converts = byte == b'%' && !eat(&mut rest, "%") && call.used < MAX_ARGUMENTS;
        if converts && let Some((specification, after)) = Specification::parse(rest) {
            text.extend(call.convert(&specification)?);
            rest = after;
        } else {
            text.push(byte);
        }
    }
    let used = call.used;
    cx.core.output.push(cx.grid.launch, cx.warp.id.block, text);
    Ok(used)
}

/// What follows a `%`, such as `-8.3f`.
struct Specification {
    flags: String,
    /// `None` for `*`.
    width: Option<usize>,
    precision: Option<usize>,
    length: &'static str,
    conversion: char,
}

impl Specification {
    /// Also returns the text after it. A GPU knows no `%zu`, `%hhd` or `%.*f`, and nor does this.
    fn parse(mut text: &[u8]) -> Option<(Self, &[u8])> {
        let rest = &mut text;
        let flags = take_while(rest, |byte| b"-+ #0".contains(byte));
        let flags = String::from_utf8_lossy(flags).into_owned();
        let width = (!eat(rest, "*")).then(|| number(rest));
        let precision = eat(rest, ".").then(|| number(rest));
        let length = ["ll", "l", "h"].into_iter().find(|length| eat(rest, length)).unwrap_or("");
        let conversion = char::from(*rest.split_off_first()?);
        let is_known = "cdiouxXpsfFeEgGaA".contains(conversion);
        is_known.then_some((Self { flags, width, precision, length, conversion }, text))
    }
}

fn eat(rest: &mut &[u8], prefix: &str) -> bool {
    rest.strip_prefix(prefix.as_bytes()).map(|after| *rest = after).is_some()
}

fn take_while<'t>(rest: &mut &'t [u8], belongs: fn(&u8) -> bool) -> &'t [u8] {
    rest.split_off(..rest.iter().copied().take_while(belongs).count()).unwrap_or_default()
}

/// Takes any digits. None make zero.
fn number(rest: &mut &[u8]) -> usize {
    let digits = take_while(rest, u8::is_ascii_digit).iter();
    digits.fold(0, |number, digit| (10 * number + usize::from(digit - b'0')).min(MAX_TEXT))
}

struct Call<'c, 'a> {
    cx: &'c mut Context<'a>,
    site: Site,
    lane: usize,
    /// The address after the last argument that was read.
    next: u64,
    used: u64,
}

enum Value {
    Int(i32),
    Long(u64),
    Double(f64),
    Text(CString),
}

impl Call<'_, '_> {
    fn argument(&mut self, size: u64) -> Flow<u64> {
        let address = self.next.wrapping_add(size - 1) & !(size - 1);
        (self.next, self.used) = (address.wrapping_add(size), self.used + 1);
        self.cx.peek(self.site, self.lane, address, size as usize)
    }

    /// Reads the specification's arguments, and returns their text.
    fn convert(&mut self, specification: &Specification) -> Flow<Vec<u8>> {
        let &Specification { ref flags, width, precision, length, conversion } = specification;
        let width = match width {
            Some(width) => width as i32,
            None => (self.argument(4)? as i32).clamp(-(MAX_TEXT as i32), MAX_TEXT as i32),
        };
        let (length, value) = match (conversion, length) {
            ('s', _) => ("", Value::Text(self.text(precision.unwrap_or(usize::MAX))?)),
            ('p', _) => ("", Value::Long(self.argument(8)?)),
            ('f' | 'F' | 'e' | 'E' | 'g' | 'G' | 'a' | 'A', _) => {
                ("", Value::Double(f64::from_bits(self.argument(8)?)))
            }
            ('c', _) => ("", Value::Int(self.argument(4)? as i32)),
            (_, "" | "h") => (length, Value::Int(self.argument(4)? as i32)),
            _ => ("ll", Value::Long(self.argument(8)?)),
        };
        // Windows would fill `%a` and `%p` up with zeros.
        let precision = match (conversion, &value) {
            ('a' | 'A', Value::Double(number)) if cfg!(windows) => precision
                .or(Some(13usize.saturating_sub(number.to_bits().trailing_zeros() as usize / 4))),
            _ => precision,
        };
        let precision = precision.map(|digits| format!(".{digits}")).unwrap_or_default();
        let format = match conversion {
            'p' if cfg!(windows) => format!("%#{flags}*{precision}llx"),
            _ => format!("%{flags}*{precision}{length}{conversion}"),
        };
        // SAFETY: the format has one `*` and one conversion, to which `value` was matched above.
        Ok(unsafe { format_in_c(&format, width, &value) })
    }

    /// Reads a pointer, and at most `limit` bytes of the string there.
    fn text(&mut self, limit: usize) -> Flow<CString> {
        Ok(match self.argument(8)? {
            0 => c"(null)".into(),
            address => CString::new(string(self.cx, self.site, self.lane, address, limit)?)
                .expect("the string ends before its zero"),
        })
    }
}

/// # Safety
/// `format` must ask for a width and then for one value, of the type that `value` has.
unsafe fn format_in_c(format: &str, width: i32, value: &Value) -> Vec<u8> {
    let format = CString::new(format).unwrap_or_default();
    let print = |buffer: &mut [u8]| {
        let (start, len, format) = (buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr());
        // SAFETY: `snprintf` stays within `len`, and the caller vouches for the format.
        let needed = unsafe {
            match value {
                Value::Int(number) => snprintf(start, len, format, width, *number),
                Value::Long(number) => snprintf(start, len, format, width, *number),
                Value::Double(number) => snprintf(start, len, format, width, *number),
                Value::Text(text) => snprintf(start, len, format, width, text.as_ptr()),
            }
        };
        usize::try_from(needed).unwrap_or(0)
    };
    let mut buffer = vec![0; print(&mut []) + 1];
    let len = print(&mut buffer);
    buffer.truncate(len);
    buffer
}
