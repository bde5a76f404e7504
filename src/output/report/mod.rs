use super::Results;
pub(crate) const REPORT: &str = "report.html";
pub(crate) fn report_file_names(_: &crate::experiment::Experiment) -> Vec<String> {
    vec![]
}
pub(crate) fn report_files(_: &Results) -> Vec<(String, String)> {
    vec![]
}
