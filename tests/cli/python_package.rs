//! What the command line does with the saved runs of the Python package, and when it points to the package.

use crate::support::TestDir;

#[test]
fn a_live_function_resumes_with_its_values() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v2-model-live.json", "run.json");
    let resumed = dir.json("resume run.json -n 2000");
    assert_eq!(resumed["settings"]["function"], "Saver.play");
    let chances = [0, 1].map(|output| resumed["outputs"][output]["estimate"].as_f64().unwrap());
    assert_eq!(chances, [1283.0 / 2000.0, 246.0 / 2000.0]);
}

#[test]
fn a_run_of_the_python_tier_can_be_shown_but_not_carried_on() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v2-model-python-tier.json", "run.json");
    let saved = dir.read("run.json");
    assert!(dir.text("report run.json").contains("lost: 12.8%"));
    assert!(dir.text("resume run.json").contains("lost: 12.8%"));
    dir.refuses("resume run.json -n 2000", 2, &["mc.resume(path, model=Saver.play)"]);
    assert_eq!(dir.read("run.json"), saved);
}

#[test]
fn refusals_of_files_pandas_and_scipy_point_to_the_package() {
    let dir = TestDir::new();
    for model in [
        "import pandas as pd\ndata = pd.read_csv('a.csv')\ndef trial():\n    return data.x[0]",
        "def trial():\n    return len(open('a.txt').read())",
        "with open('a.txt') as file:\n    text = file.read()\ndef trial():\n    return len(text)",
        "from scipy import optimize\ndef trial():\n    return optimize.brentq(abs, 0, 1)",
        "from scipy import stats\ndef trial():\n    return stats.skewnorm.rvs(4)",
    ] {
        dir.write("model.py", model);
        dir.refuses("run model.py", 1, &["docs/python.md"]);
    }
}
