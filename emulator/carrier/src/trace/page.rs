//! A trace's page: one file of HTML that holds its style, its script, and its data as JSON.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use report::record::{Finding, Operation, Record};
use report::trace::Trace;
use serde_json::{Value, json};

const FRAME: &str = include_str!("../../page/frame.html");
const STYLE: &str = include_str!("../../page/style.css");
/// The script's modules, each after those that it imports.
const MODULES: [&str; 16] = [
    include_str!("../../page/dom.js"),
    include_str!("../../page/numbers.js"),
    include_str!("../../page/data.js"),
    include_str!("../../page/words.js"),
    include_str!("../../page/source.js"),
    include_str!("../../page/warps.js"),
    include_str!("../../page/costs.js"),
    include_str!("../../page/shuffle.js"),
    include_str!("../../page/fragments.js"),
    include_str!("../../page/step.js"),
    include_str!("../../page/cells.js"),
    include_str!("../../page/memory.js"),
    include_str!("../../page/history.js"),
    include_str!("../../page/findings.js"),
    include_str!("../../page/timeline.js"),
    include_str!("../../page/main.js"),
];

/// How every page starts.
const SIGNATURE: &str = "<!doctype html>\n<!-- A trace by the CUDA emulator. -->\n";
/// What stands around the data.
const DATA: [&str; 2] = [r#"<script type="application/json" id="data">"#, "</script>"];

/// All that a page shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// The lesson, the command or the exercise.
    pub title: String,
    /// What to say under that, such as why an exercise fails.
    pub remark: String,
    /// One for each process that used the emulator. A lesson has one for each program.
    pub runs: Vec<Run>,
    /// A sentence on each thing that it lacks, besides those of each trace.
    pub left_out: Vec<String>,
}

/// What one process did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    /// The name of its program, if the command has said.
    pub label: Option<String>,
    /// The traced launches, in the order in which they were made.
    pub traces: Vec<Trace>,
    /// The first operations on its streams.
    pub operations: Vec<Operation>,
    /// How many more there were.
    pub more_operations: usize,
    /// All its findings and warnings, as they were printed.
    pub findings: Vec<Finding>,
}

impl Run {
    /// Takes in a record, or gives `None` if `json` is none.
    pub(super) fn add(&mut self, json: &Value) -> Option<()> {
        match Record::from_json(json)? {
            Record::Trace(trace) => self.traces.push(*trace),
            Record::Operation(operation) => self.operations.push(operation),
            Record::Finding(finding) | Record::Warning(finding) => self.findings.push(finding),
            Record::Launch(_) => {}
        }
        Some(())
    }

    fn to_json(&self) -> Value {
        let records = (self.traces.iter().map(|trace| Record::Trace(trace.clone().into())))
            .chain(self.operations.iter().cloned().map(Record::Operation))
            .chain(self.findings.iter().cloned().map(Record::Finding));
        let records = Vec::from_iter(records.map(|record| record.to_json()));
        json!({ "label": self.label, "records": records, "more_operations": self.more_operations })
    }

    fn from_json(json: &Value) -> Option<Self> {
        let more_operations = json["more_operations"].as_u64()? as usize;
        let label = json["label"].as_str().map(String::from);
        let mut run = Self { label, more_operations, ..Self::default() };
        json["records"].as_array()?.iter().try_for_each(|record| run.add(record))?;
        Some(run)
    }
}

impl Page {
    /// Reads back a page that `--trace` has written.
    pub fn read(file: &Path) -> io::Result<Self> {
        let html = fs::read_to_string(file)?;
        Self::from_html(&html)
            .ok_or_else(|| io::Error::other(format!("{} is not a trace's page", file.display())))
    }

    /// The traces of all its runs.
    pub fn traces(&self) -> impl Iterator<Item = &Trace> {
        self.runs.iter().flat_map(|run| &run.traces)
    }

    /// The text of the file.
    pub fn to_html(&self) -> String {
        let runs = Vec::from_iter(self.runs.iter().map(Run::to_json));
        let data = json!({ "title": self.title, "remark": self.remark, "runs": runs, "left_out": self.left_out });
        // Without a `<`, no name and no source text can end the element or start a comment.
        let data = data.to_string().replace('<', "\\u003c");
        let ([open, close], script) = (DATA, MODULES.map(without_imports).concat());
        let (head, rest) = FRAME.split_once("</head>").expect("the frame has a head");
        let (body, end) = rest.split_once("</body>").expect("the frame has a body");
        format!(
            "{SIGNATURE}{head}<style>\n{STYLE}</style>\n</head>{body}{open}{data}{close}\n\
             <script type=\"module\">\n{script}</script>\n</body>{end}"
        )
    }

    fn from_html(html: &str) -> Option<Self> {
        let (_, rest) = html.strip_prefix(SIGNATURE)?.split_once(DATA[0])?;
        let json: Value = serde_json::from_str(rest.split_once(DATA[1])?.0).ok()?;
        Some(Self {
            title: json["title"].as_str()?.into(),
            remark: json["remark"].as_str()?.into(),
            runs: json["runs"].as_array()?.iter().map(Run::from_json).collect::<Option<_>>()?,
            left_out: serde_json::from_value(json["left_out"].clone()).ok()?,
        })
    }
}

/// The modules become one, in which each name is already in scope.
fn without_imports(module: &str) -> String {
    let mut pieces = module.split("\nimport ");
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(head, |text, piece| text + piece.split_once(';').unwrap_or_default().1)
}

/// Whether `file` starts as a page does.
pub fn is_a_page(file: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    let read = File::open(file).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == SIGNATURE.as_bytes()
}
