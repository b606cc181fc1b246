use serde_json::Value;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

pub const MONTECARLO: &str = env!("CARGO_BIN_EXE_montecarlo");

/// A scratch folder to run commands in.
pub struct TestDir(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    /// The report without its timing.
    #[track_caller]
    pub fn json(&self) -> Value {
        let mut json: Value = serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"));
        json.as_object_mut().unwrap().remove("timing").unwrap();
        json
    }
}

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Copies a file of the project here.
    pub fn fetch(&self, from: &str, name: &str) {
        self.write(name, std::fs::read(format!("{}/{from}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }

    /// A folder with these bundled models in it.
    pub fn with_examples(names: &[&str]) -> Self {
        let dir = Self::new();
        names.iter().for_each(|name| dir.write(&format!("{name}.py"), dir.text(&format!("example {name}"))));
        dir
    }

    /// The words are split as a shell would.
    pub fn program(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(words).unwrap()).current_dir(&self.0).env_remove("COLUMNS");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, words: &str) -> Command {
        self.program(MONTECARLO, words)
    }

    pub fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    pub fn answer(&self, words: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(words).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        let ran = self.run(words);
        assert_eq!(ran.code, Some(0), "{words}: {ran:?}");
        ran.out
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        Ran { code: None, out: self.text(&format!("{words} --format json")), err: String::new() }.json()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, code: i32, causes: &[&str]) {
        let ran = self.run(words);
        assert!(ran.code == Some(code) && ran.out.is_empty(), "{words}: {ran:?}");
        assert!(causes.iter().all(|cause| ran.err.contains(cause)), "{words}: {causes:?} not in {}", ran.err);
    }
}

pub fn counts(json: &Value) -> Vec<u64> {
    json["outcomes"].as_array().unwrap().iter().map(|row| row["count"].as_u64().unwrap()).collect()
}

/// The words in an SVG, once it is known to be well formed.
pub fn svg_text(svg: &str) -> String {
    let document = roxmltree::Document::parse(svg).unwrap();
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}
