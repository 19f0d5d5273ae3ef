//! `tenter work --dry-run`: the plan as Tenter understands it.

use serde_json::json;
use tenter_runtime::Context;
use tenter_text::list;
use tenter_work::Assignment;

use crate::output::Output;

pub fn show(context: &Context, assignment: &Assignment) -> Output {
    let mut tasks = Vec::new();
    let mut rows = vec![["#", "task", "starts", "own check", "may edit"].map(String::from)];
    for (index, task) in assignment.plan.tasks().iter().enumerate() {
        let needs: Vec<usize> =
            assignment.order.needs(index).iter().map(|other| other + 1).collect();
        let starts = match &needs[..] {
            _ if task.is_done => "done already".into(),
            [] => "at once".into(),
            _ => format!(
                "after {}",
                list(&needs.iter().map(usize::to_string).collect::<Vec<_>>(), 60)
            ),
        };
        let check = task.check.clone().unwrap_or_default();
        rows.push([
            (index + 1).to_string(),
            task.headline(70),
            starts,
            check,
            task.may_edit.join(" "),
        ]);
        tasks.push(json!({
            "task": index + 1, "line": task.line, "id": task.label, "title": task.title, "done": task.is_done,
            "needs": needs, "check": task.check, "may_edit": task.may_edit,
        }));
    }
    let checks =
        assignment.parts.iter().map(|part| json!({"command": part.command, "folder": part.folder}));
    let mut output = Output::new(
        json!({"branch": assignment.branch(), "checks": checks.collect::<Vec<_>>(), "tasks": tasks}),
    );
    for line in assignment.opening(context) {
        output.line(line);
    }
    output.line("").table(&rows);
    output.with_line("\nThis was a dry run: nothing was started.")
}
