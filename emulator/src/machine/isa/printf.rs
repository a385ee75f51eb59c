//! A kernel's `printf`. As on a GPU, the host's C library does the formatting.

use std::ffi::CString;

use crate::machine::program::Site;
use crate::machine::run::{Context, Flow};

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
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        text.extend(&rest[..start]);
        let len = rest[start + 1..]
            .iter()
            .take_while(|byte| b"-+ #0123456789.*hlzjt".contains(byte))
            .count();
        let (specification, after) = rest[start..].split_at((len + 2).min(rest.len() - start));
        text.extend(call.convert(specification)?);
        rest = after;
    }
    text.extend(rest);
    let used = call.used;
    cx.core.output.push(cx.warp.id.block, text);
    Ok(used)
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

    /// The text for one specification such as `%-8.3f`. One that makes no sense stands for itself.
    fn convert(&mut self, specification: &[u8]) -> Flow<Vec<u8>> {
        let [b'%', middle @ .., conversion] = specification else {
            return Ok(specification.to_vec());
        };
        if *conversion == b'%' {
            return Ok(vec![b'%']);
        }
        if !b"diuoxXcpsfFeEgGaA".contains(conversion) || self.used >= MAX_ARGUMENTS {
            return Ok(specification.to_vec());
        }

        // The specification is built anew from its parts, so that C sees only what it can handle.
        let flags = middle.iter().take_while(|byte| b"-+ #0".contains(byte)).count();
        let (mut rebuilt, mut rest) =
            (format!("%{}", String::from_utf8_lossy(&middle[..flags])), &middle[flags..]);
        rebuilt += &self
            .number(&mut rest)?
            .filter(|&width| width != 0)
            .map(|width| width.to_string())
            .unwrap_or_default();
        let mut precision = None;
        if let [b'.', after @ ..] = rest {
            rest = after;
            precision = usize::try_from(self.number(&mut rest)?.unwrap_or(0)).ok();
            rebuilt += &precision.map(|digits| format!(".{digits}")).unwrap_or_default();
        }
        let (length, value) = match (conversion, rest) {
            (b's', _) => match self.argument(8)? {
                0 => ("", Value::Text(c"(null)".into())),
                address => {
                    let bytes = string(
                        self.cx,
                        self.site,
                        self.lane,
                        address,
                        precision.unwrap_or(usize::MAX),
                    )?;
                    ("", Value::Text(CString::new(bytes).unwrap_or_default()))
                }
            },
            (b'p', _) => ("", Value::Long(self.argument(8)?)),
            (b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A', _) => {
                ("", Value::Double(f64::from_bits(self.argument(8)?)))
            }
            (b'c', _) | (_, b"") => ("", Value::Int(self.argument(4)? as i32)),
            (_, b"h") => ("h", Value::Int(self.argument(4)? as i32)),
            (_, b"hh") => ("hh", Value::Int(self.argument(4)? as i32)),
            _ => ("ll", Value::Long(self.argument(8)?)),
        };
        Ok(format_in_c(&format!("{rebuilt}{length}{}", char::from(*conversion)), &value))
    }

    /// Takes a width or a precision from the front of `rest`: digits, or `*` for an argument.
    fn number(&mut self, rest: &mut &[u8]) -> Flow<Option<i32>> {
        let limit = MAX_TEXT as i32;
        if let [b'*', after @ ..] = rest {
            *rest = after;
            return Ok(Some((self.argument(4)? as i32).clamp(-limit, limit)));
        }
        let digits = rest
            .split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count())
            .unwrap_or_default();
        Ok(digits
            .iter()
            .map(|digit| i32::from(digit - b'0'))
            .reduce(|number, digit| (10 * number + digit).min(limit)))
    }
}

/// `specification` must hold one conversion, of the type that `value` has.
fn format_in_c(specification: &str, value: &Value) -> Vec<u8> {
    let specification = CString::new(specification).unwrap_or_default();
    let print = |buffer: &mut [u8]| {
        let (start, len, format) =
            (buffer.as_mut_ptr().cast(), buffer.len(), specification.as_ptr());
        // SAFETY: `snprintf` stays within `len`, and `convert` matches the conversion to the value.
        let needed = unsafe {
            match value {
                Value::Int(number) => libc::snprintf(start, len, format, *number),
                Value::Long(number) => libc::snprintf(start, len, format, *number),
                Value::Double(number) => libc::snprintf(start, len, format, *number),
                Value::Text(text) => libc::snprintf(start, len, format, text.as_ptr()),
            }
        };
        usize::try_from(needed).unwrap_or(0)
    };
    let mut buffer = vec![0; print(&mut []) + 1];
    let len = print(&mut buffer);
    buffer.truncate(len);
    buffer
}
