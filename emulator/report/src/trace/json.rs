//! A trace as JSON, and back. The page's script reads the same form.
//!
//! Values are hexadecimal text, because JavaScript's numbers cannot hold 64 bits.

use serde_json::{Value, from_value, json};

use super::{Action, Block, Buffer, Element, Finding, Fragment, Kind, Moment, Side};
use super::{Space, Step, Trace};

const SPACES: [(Space, &str); 3] =
    [(Space::Global, "global"), (Space::Shared, "shared"), (Space::Constant, "constant")];
const KINDS: [(Kind, &str); 4] =
    [(Kind::Read, "read"), (Kind::Write, "write"), (Kind::Atomic, "atomic"), (Kind::Copy, "copy")];
/// The actions that have no lists.
const PLAIN: [(Action, &str); 7] = [
    (Action::Run, "run"),
    (Action::SyncWarp, "syncwarp"),
    (Action::Barrier { released: false }, "arrive"),
    (Action::Barrier { released: true }, "release"),
    (Action::Exit, "exit"),
    (Action::Fault, "fault"),
    (Action::Gap, "gap"),
];

impl Trace {
    pub(crate) fn to_json(&self) -> Value {
        let file = |name: &str| self.sources.iter().position(|(known, _)| **known == *name);
        let buffer = |buffer: &Buffer| {
            json!({
                "name": buffer.name,
                "space": name(&SPACES, &buffer.space),
                "bytes": buffer.bytes,
                "address": buffer.address,
                "origin": buffer.origin,
                "element": buffer.element.name(),
            })
        };
        let step = |step: &Step| {
            let mut json = step.action.to_json();
            json["at"] = json!([step.warp, file(&step.file), step.line, step.lanes]);
            json
        };
        let block =
            |block: &Block| json!({ "index": block.index, "steps": all(&block.steps, step) });
        let side = |side: &Side| {
            let moment = side.moment.map(|it| json!([it.block, it.step, it.thread]));
            json!({ "file": file(&side.file), "line": side.line, "text": side.text, "moment": moment })
        };
        let finding = |finding: &Finding| {
            json!({
                "is_warning": finding.is_warning,
                "title": finding.title,
                "sides": all(&finding.sides, side),
                "notes": finding.notes,
                "help": finding.help,
            })
        };
        json!({
            "kernel": self.kernel,
            "launch": self.launch,
            "operation": self.operation,
            "grid": self.grid,
            "block": self.block,
            "arguments": self.arguments,
            "sources": all(&self.sources, |(name, text)| json!([**name, text])),
            "buffers": all(&self.buffers, buffer),
            "blocks": all(&self.blocks, block),
            "findings": all(&self.findings, finding),
            "left_out": self.left_out,
        })
    }

    pub(crate) fn from_json(json: &Value) -> Option<Self> {
        let sources = each(&json["sources"], |it| Some((it[0].as_str()?.into(), text(&it[1])?)))?;
        let file = |json: &Value| sources.get(number::<usize>(json)?).cloned().map(|it| it.0);
        let buffer = |json: &Value| {
            Some(Buffer {
                name: text(&json["name"])?,
                space: named(&SPACES, &json["space"])?,
                bytes: number(&json["bytes"])?,
                address: number(&json["address"])?,
                origin: number(&json["origin"])?,
                element: Element::named(json["element"].as_str()?)?,
            })
        };
        let step = |json: &Value| {
            let at = &json["at"];
            let [warp, line, lanes] = [number(&at[0])?, number(&at[2])?, number(&at[3])?];
            Some(Step { warp, file: file(&at[1])?, line, lanes, action: Action::from_json(json)? })
        };
        let shape = |json: &Value| from_value(json.clone()).ok();
        let block = |json: &Value| {
            Some(Block { index: shape(&json["index"])?, steps: each(&json["steps"], step)? })
        };
        let moment = |it: &Value| {
            Some(Moment { block: number(&it[0])?, step: number(&it[1])?, thread: number(&it[2])? })
        };
        let side = |json: &Value| {
            Some(Side {
                file: file(&json["file"])?,
                line: number(&json["line"])?,
                text: text(&json["text"])?,
                moment: moment(&json["moment"]),
            })
        };
        let finding = |json: &Value| {
            Some(Finding {
                is_warning: json["is_warning"].as_bool()?,
                title: text(&json["title"])?,
                sides: each(&json["sides"], side)?,
                notes: each(&json["notes"], text)?,
                help: text(&json["help"]),
            })
        };
        Some(Self {
            kernel: text(&json["kernel"])?,
            launch: number(&json["launch"])?,
            operation: number(&json["operation"])?,
            grid: shape(&json["grid"])?,
            block: shape(&json["block"])?,
            arguments: from_value(json["arguments"].clone()).ok()?,
            buffers: each(&json["buffers"], buffer)?,
            blocks: each(&json["blocks"], block)?,
            findings: each(&json["findings"], finding)?,
            left_out: each(&json["left_out"], text)?,
            sources,
        })
    }
}

impl Action {
    fn to_json(&self) -> Value {
        let hex =
            |values: &[u128]| Vec::from_iter(values.iter().map(|it| format!("{it:x}"))).join(" ");
        match self {
            Self::Access { buffer, kind, size, offsets, values, cost, ideal, is_bulk } => json!({
                "do": name(&KINDS, kind),
                "buffer": buffer,
                "size": size,
                "offsets": offsets,
                "values": hex(values),
                "cost": cost,
                "ideal": ideal,
                "is_bulk": is_bulk,
            }),
            Self::Matrix { instruction, fragments } => json!({
                "do": "run",
                "instruction": instruction,
                "fragments": all(fragments, Fragment::to_json),
            }),
            Self::Shuffle { sources, values, offered, element } => json!({
                "do": "shuffle",
                "sources": sources,
                "values": hex(values),
                "offered": hex(offered),
                "element": element.name(),
            }),
            Self::Vote { offered, values } => {
                json!({ "do": "vote", "offered": hex(offered), "values": hex(values) })
            }
            plain => json!({ "do": name(&PLAIN, plain) }),
        }
    }

    fn from_json(json: &Value) -> Option<Self> {
        let bits = |field: &str| -> Option<Vec<_>> {
            json[field].as_str()?.split(' ').map(|it| u128::from_str_radix(it, 16).ok()).collect()
        };
        Some(match (json["do"].as_str()?, named(&KINDS, &json["do"])) {
            (_, Some(kind)) => Self::Access {
                buffer: number(&json["buffer"])?,
                kind,
                size: number(&json["size"])?,
                offsets: each(&json["offsets"], number)?,
                values: bits("values")?,
                cost: number(&json["cost"])?,
                ideal: number(&json["ideal"])?,
                is_bulk: json["is_bulk"] == true,
            },
            ("run", _) if let Some(instruction) = text(&json["instruction"]) => Self::Matrix {
                instruction,
                fragments: each(&json["fragments"], Fragment::from_json)?,
            },
            ("shuffle", _) => Self::Shuffle {
                sources: each(&json["sources"], number)?,
                values: bits("values")?,
                offered: bits("offered")?,
                element: Element::named(json["element"].as_str()?)?,
            },
            ("vote", _) => Self::Vote { offered: bits("offered")?, values: bits("values")? },
            _ => named(&PLAIN, &json["do"])?,
        })
    }
}

impl Fragment {
    fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "top": self.top,
            "shape": self.shape,
            "bits": self.bits,
            "run": self.run,
            "is_transposed": self.is_transposed,
        })
    }

    fn from_json(json: &Value) -> Option<Self> {
        Some(Self {
            name: text(&json["name"])?,
            top: number(&json["top"])?,
            shape: from_value(json["shape"].clone()).ok()?,
            bits: number(&json["bits"])?,
            run: number(&json["run"])?,
            is_transposed: json["is_transposed"].as_bool()?,
        })
    }
}

fn name<T: PartialEq>(table: &[(T, &'static str)], wanted: &T) -> Option<&'static str> {
    table.iter().find(|(it, _)| it == wanted).map(|(_, name)| *name)
}

fn named<T: Clone>(table: &[(T, &str)], json: &Value) -> Option<T> {
    table.iter().find(|(_, name)| json == name).map(|(it, _)| it.clone())
}

fn all<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}

fn each<T>(json: &Value, convert: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    json.as_array()?.iter().map(convert).collect()
}

fn number<T: TryFrom<u64>>(json: &Value) -> Option<T> {
    json.as_u64()?.try_into().ok()
}

fn text(json: &Value) -> Option<String> {
    json.as_str().map(String::from)
}
