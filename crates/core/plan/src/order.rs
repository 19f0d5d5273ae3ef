//! Which tasks each task must wait for.

use std::collections::BTreeMap;

use tenter_text::{list, one_line};

use crate::{BadPlan, Mistake, Plan, Task};

/// What each open task needs. It has no cycle.
#[derive(Clone, Debug)]
pub struct Order {
    /// By task: the open tasks that it waits for directly; `None` for a task that is done.
    pub(crate) needs: Vec<Option<Vec<usize>>>,
    /// By task: the open tasks that wait for it directly.
    pub(crate) dependents: Vec<Vec<usize>>,
    /// By task: the length of the longest chain of tasks that wait for it.
    pub(crate) chains: Vec<usize>,
}

impl Order {
    /// The open tasks that `task` waits for directly.
    pub fn needs(&self, task: usize) -> &[usize] {
        self.needs[task].as_deref().unwrap_or_default()
    }
}

impl Plan {
    /// The order of the tasks that are not done. With `is_parallel`, only a stated dependency counts.
    pub fn order(&self, is_parallel: bool) -> Result<Order, BadPlan> {
        let names = Names::of(&self.tasks);
        let mut open: Vec<usize> =
            (0..self.tasks.len()).filter(|index| !self.tasks[*index].is_done).collect();
        open.sort_by_key(|index| self.tasks[*index].rank);

        let mut needs = vec![None; self.tasks.len()];
        // What a `[P]` task waits for, and what has come since. Between them they cover all so far.
        let mut barrier: Vec<usize> = Vec::new();
        let mut since_barrier: Vec<usize> = Vec::new();
        let mut phase = 0;
        for index in open {
            let task = &self.tasks[index];
            if task.phase != phase {
                phase = task.phase;
                barrier.append(&mut since_barrier);
            }
            since_barrier.push(index);
            let mut needed = match &task.depends_on {
                Some(lists) => names.resolve(lists).map_err(|mistake| task.mistake(mistake))?,
                None if is_parallel => Vec::new(),
                None if task.is_parallel => barrier.clone(),
                None => {
                    since_barrier.pop();
                    let mut all = std::mem::replace(&mut barrier, vec![index]);
                    all.append(&mut since_barrier);
                    all
                }
            };
            needed.retain(|other| !self.tasks[*other].is_done);
            needed.sort_unstable();
            needed.dedup();
            needs[index] = Some(needed);
        }
        self.without_cycle(needs)
    }

    fn without_cycle(&self, needs: Vec<Option<Vec<usize>>>) -> Result<Order, BadPlan> {
        let count = needs.len();
        let mut order =
            Order { needs, dependents: vec![Vec::new(); count], chains: vec![0; count] };
        for (task, needed) in order.needs.iter().enumerate() {
            for other in needed.iter().flatten() {
                order.dependents[*other].push(task);
            }
        }
        let mut unmet: Vec<usize> = (0..count).map(|task| order.needs(task).len()).collect();
        let mut sorted: Vec<usize> = (0..count).filter(|task| unmet[*task] == 0).collect();
        let mut visited = 0;
        while let Some(&task) = sorted.get(visited) {
            visited += 1;
            for &dependent in &order.dependents[task] {
                unmet[dependent] -= 1;
                sorted.extend((unmet[dependent] == 0).then_some(dependent));
            }
        }
        if let Some(stuck) = unmet.iter().position(|unmet| *unmet > 0) {
            return Err(self.cycle_from(stuck, &order, &unmet));
        }
        for &task in sorted.iter().rev() {
            let longest = order.dependents[task].iter().map(|it| order.chains[*it] + 1).max();
            order.chains[task] = longest.unwrap_or(0);
        }
        Ok(order)
    }

    /// Each stuck task needs another, so following them leads round a cycle.
    fn cycle_from(&self, mut task: usize, order: &Order, unmet: &[usize]) -> BadPlan {
        let mut path = Vec::new();
        while !path.contains(&task) {
            path.push(task);
            task =
                order.needs(task).iter().copied().find(|other| unmet[*other] > 0).unwrap_or(task);
        }
        let cycle = path.into_iter().skip_while(|earlier| *earlier != task);
        self.tasks[task].mistake(Mistake::Cycle(cycle.map(|task| self.tasks[task].line).collect()))
    }
}

pub(crate) fn describe_cycle(lines: &[usize]) -> String {
    if lines.len() == 1 {
        return "this task depends on itself".into();
    }
    let lines: Vec<String> = lines.iter().map(usize::to_string).collect();
    format!(
        "the tasks on lines {} wait for one another. (A task with neither [P] nor `depends on` waits for all before it)",
        list(&lines, 200)
    )
}

/// The tasks by their ids and titles.
struct Names {
    named: BTreeMap<String, Vec<usize>>,
    /// How many tasks there are, if a bare number may mean a position.
    positions: usize,
}

impl Names {
    fn of(tasks: &[Task]) -> Self {
        let mut named = BTreeMap::<String, Vec<usize>>::new();
        for (index, task) in tasks.iter().enumerate() {
            let mut names: Vec<_> =
                task.label.iter().chain([&task.title]).map(|it| plain(it)).collect();
            names.dedup();
            for name in names {
                named.entry(name).or_default().push(index);
            }
        }
        // Where every task has a number of its own, a missing number is a mistake.
        let has_own_number = |task: &Task| {
            task.label.as_ref().is_some_and(|label| {
                plain(label).parse::<usize>().is_ok() && named[&plain(label)].len() == 1
            })
        };
        let positions = if tasks.iter().all(has_own_number) { 0 } else { tasks.len() };
        Self { named, positions }
    }

    /// The tasks in lists such as `T1, T3 and T5-T7`.
    fn resolve(&self, lists: &[String]) -> Result<Vec<usize>, Mistake> {
        let mut tasks = Vec::new();
        for list in lists {
            if let Ok(task) = self.find(list) {
                tasks.push(task);
                continue;
            }
            let list = list.replace(" and ", ",").replace(" through ", "–");
            for name in
                list.split([',', ';', '&', '+']).map(str::trim).filter(|name| !name.is_empty())
            {
                let each_word =
                    || name.split(' ').map(|word| self.find(word).ok()).collect::<Option<Vec<_>>>();
                match self.find(name) {
                    Ok(task) => tasks.push(task),
                    Err(mistake) => {
                        tasks.extend(self.range(name).or_else(each_word).ok_or(mistake)?);
                    }
                }
            }
        }
        Ok(tasks)
    }

    fn range(&self, name: &str) -> Option<Vec<usize>> {
        let mut dashes = name.match_indices(['-', '–']).take(8);
        dashes.find_map(|(at, dash)| {
            let first = self.find(&name[..at]).ok()?;
            let last = self.find(&name[at + dash.len()..]).ok()?;
            (first <= last).then(|| (first..=last).collect())
        })
    }

    fn find(&self, name: &str) -> Result<usize, Mistake> {
        let plain = plain(name);
        let position =
            plain.parse::<usize>().ok().filter(|position| (1..=self.positions).contains(position));
        match (self.named.get(&plain).map(Vec::as_slice), position) {
            (Some([only]), _) => Ok(*only),
            (_, Some(position)) => Ok(position - 1),
            (Some(_), None) => Err(Mistake::AmbiguousDependency(one_line(name, 80))),
            (None, None) => Err(Mistake::UnknownDependency(one_line(name, 80))),
        }
    }
}

/// One spelling for `T007`, `t7`, `#7` and `Task 7`.
fn plain(name: &str) -> String {
    let name = name.to_lowercase();
    let name = name.trim_matches([' ', '`', '"', '\'', '*', '.', '“', '”']);
    let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &name[prefix.len()..];
    if number.is_empty() {
        return name.into();
    }
    let prefix = prefix.trim_end_matches([' ', '#', '-']);
    let prefix = if ["t", "task", "tasks", "task t"].contains(&prefix) { "" } else { prefix };
    format!("{prefix}{}", number.parse::<u64>().map_or(number.into(), |number| number.to_string()))
}
