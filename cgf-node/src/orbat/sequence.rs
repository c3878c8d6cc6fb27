//! The order in which tasks are given, so that none waits for one that is queued behind it.

use std::time::Duration;

use super::model::Task;

/// The indices of the tasks, each after all that it waits for. Tasks that wait for each other in a
/// ring are missing, with those that wait for them.
///
/// Of the tasks that could come next, the one that can start first is taken. A task that follows
/// its performer's own goes before one that waits for another unit.
pub fn sequence(tasks: &[Task]) -> Vec<usize> {
    // How long a task takes is not known, only that its end is after its start.
    const NOMINAL: Duration = Duration::from_secs(1);
    let (mut order, mut starts) = (Vec::new(), vec![None; tasks.len()]);
    loop {
        let rank = |(index, task): (usize, &Task)| {
            let mut start = task.start.unwrap_or(Duration::MAX);
            for link in &task.links {
                let other: Duration = starts[link.task]?;
                start = start.max(other.saturating_add(link.delay + NOMINAL * link.is_end.into()));
            }
            let waits_for_others = task
                .links
                .iter()
                .any(|it| tasks[it.task].performer != task.performer);
            Some((start, waits_for_others, index))
        };
        let waiting = tasks
            .iter()
            .enumerate()
            .filter(|(index, _)| starts[*index].is_none());
        let Some((start, _, index)) = waiting.filter_map(rank).min() else {
            return order;
        };
        starts[index] = Some(start);
        order.push(index);
    }
}
