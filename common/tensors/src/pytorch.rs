//! PyTorch as a peer. It runs in a process of its own, whose side of the talk is `pytorch.py`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use common::{Comparison, Lab, skip};
use half::bf16;

const SERVER: &str = include_str!("pytorch.py");
const ENDED: &str = "python3 ended early; mend what it says, or take it off PATH to run without it";

/// A type of element that PyTorch has too.
pub trait Element: Pod {
    /// PyTorch's name for it.
    const DTYPE: &str;
}

impl Element for f32 {
    const DTYPE: &str = "float32";
}

impl Element for bf16 {
    const DTYPE: &str = "bfloat16";
}

/// An argument for a script's `run`.
pub struct Input<'a> {
    layout: String,
    bytes: &'a [u8],
}

impl<'a> Input<'a> {
    /// The `shape` ends with the contiguous axis, as in `[rows, columns]`.
    pub fn new<T: Element>(values: &'a [T], shape: &[usize]) -> Self {
        assert_eq!(values.len(), shape.iter().product::<usize>());
        let layout = shape.iter().fold(T::DTYPE.into(), |text, extent| format!("{text},{extent}"));
        Self { layout, bytes: bytemuck::cast_slice(values) }
    }
}

/// A Python script that has run once on the GPU, and waits to be timed.
pub struct PyTorch {
    process: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl PyTorch {
    /// Calls the function `run` of `script` with `inputs`, and gives the tensor that it returns.
    /// Without a GPU, python3 or torch, this notes why the peer `name` is missing. A script that
    /// fails in any other way fails the program.
    pub fn peer<T: Element>(
        lab: &mut Lab,
        comparison: &mut Comparison,
        (name, script): (&str, &str),
        inputs: &[Input],
    ) -> Option<(Self, Vec<T>)> {
        comparison.start_peer(lab, name, || {
            // The server makes calls that Windows lacks, and `torch.compile` needs Linux's Triton.
            if cfg!(windows) {
                return skip("PyTorch is a peer only on Linux");
            }
            Self::start(Command::new("python3").args(["-c", SERVER, script]), inputs)
        })
    }

    /// The median time of `run` in milliseconds, measured as [`Lab::time`] does.
    pub fn time(&mut self) -> Result<f64> {
        writeln!(self.requests).context(ENDED)?;
        Ok(self.line()?.parse()?)
    }

    fn start<T: Element>(python: &mut Command, inputs: &[Input]) -> Result<(Self, Vec<T>)> {
        python.args(inputs.iter().map(|input| &input.layout));
        // For a kernel or two, `torch.compile` is done sooner without its pool of processes.
        python.env("TORCHINDUCTOR_COMPILE_THREADS", "1");
        let process = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.or_else(|why| skip(format_args!("cannot run python3: {why}")))?;
        let requests = process.stdin.take().expect("stdin is a pipe");
        let replies = BufReader::new(process.stdout.take().expect("stdout is a pipe"));
        let mut peer = Self { process, requests, replies };

        let missing = peer.line()?;
        if !missing.is_empty() {
            return skip(missing);
        }
        for input in inputs {
            peer.requests.write_all(input.bytes).context(ENDED)?;
        }
        let layout = peer.line()?;
        let (dtype, len) = layout.split_once(',').context("the output has no layout")?;
        ensure!(dtype == T::DTYPE, "the script gave {dtype}, and not {}", T::DTYPE);
        let mut output = vec![T::zeroed(); len.parse()?];
        peer.replies.read_exact(bytemuck::cast_slice_mut(&mut output)).context(ENDED)?;
        Ok((peer, output))
    }

    fn line(&mut self) -> Result<String> {
        Ok(self.replies.by_ref().lines().next().context(ENDED)??)
    }
}

impl Drop for PyTorch {
    fn drop(&mut self) {
        // Neither can fail in a way that matters: the process may only have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[cfg(test)]
mod tests {
    use common::is_skip;

    use super::*;

    /// Stands in for the server. It gives its input back reversed, and takes 1 ms longer each time.
    const REVERSE: &str = "
import array, sys
assert sys.argv[1:] == ['float32,1,3']
print(flush=True)
values = array.array('f', sys.stdin.buffer.read(12))
sys.stdout.buffer.write(b'float32,3\\n' + values[::-1].tobytes())
sys.stdout.flush()
for turn, _ in enumerate(sys.stdin):
    print(turn + 0.5, flush=True)
";

    fn start<T: Element>(program: &str, arguments: &[&str]) -> Result<(PyTorch, Vec<T>)> {
        let inputs = [Input::new(&[1.0, 2.0, 3.0], &[1, 3])];
        PyTorch::start(Command::new(program).args(arguments), &inputs)
    }

    #[test]
    #[ignore = "needs Python"]
    fn the_output_comes_back_and_each_request_is_timed_anew() -> Result<()> {
        let (mut peer, output) = start::<f32>("python3", &["-c", REVERSE])?;
        assert_eq!(output, [3.0, 2.0, 1.0]);
        assert_eq!([peer.time()?, peer.time()?], [0.5, 1.5]);
        Ok(())
    }

    #[test]
    #[ignore = "needs Python"]
    fn without_python_or_torch_the_peer_is_only_missing() {
        let why = start::<f32>("no-such-python", &[]).err().unwrap();
        assert!(is_skip(&why) && why.to_string().starts_with("cannot run python3"));
        // These two options hide every installed package.
        let why = start::<f32>("python3", &["-I", "-S", "-c", SERVER, ""]).err().unwrap();
        assert!(is_skip(&why) && why.to_string().ends_with("No module named 'torch'"));
    }

    #[test]
    #[ignore = "needs Python"]
    fn a_script_that_ends_early_or_gives_another_type_is_a_failure() {
        let why = start::<f32>("python3", &["-c", "print()"]).err().unwrap();
        assert!(!is_skip(&why) && why.to_string() == ENDED);
        let why = start::<bf16>("python3", &["-c", REVERSE]).err().unwrap();
        assert!(!is_skip(&why) && why.to_string() == "the script gave float32, and not bfloat16");
    }
}
