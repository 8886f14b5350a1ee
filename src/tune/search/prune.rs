//! Takes out each line that the others have made needless.

use super::draft::{Draft, Line};
use crate::tune::lab::{Lab, Reuse, Stop};

/// `failures` are the training scenarios that fell short at the start.
pub async fn prune(lab: &mut Lab<'_>, draft: &mut Draft, failures: &[usize]) -> Result<(), Stop> {
    let mut at = 0;
    while let Some(line) = draft.lines.get(at).cloned() {
        let saves_cost = line.witnesses.is_empty();
        if saves_cost || is_needed(lab, draft, &line, failures).await? {
            at += 1;
        } else {
            draft.undo(&line.change.knob);
            draft.restored.extend(line.witnesses);
            // An earlier line may have been needed only to make up for this one.
            at = 0;
        }
    }
    Ok(())
}

async fn is_needed(
    lab: &mut Lab<'_>,
    draft: &Draft,
    line: &Line,
    failures: &[usize],
) -> Result<bool, Stop> {
    let witnesses: Vec<usize> = line.witnesses.iter().map(|witness| witness.scenario).collect();
    // The first of them is nearly always enough.
    for suspects in witnesses.chunks(1).chain([&draft.sore_spots(failures)[..]]) {
        let with = lab.run(suspects, &draft.settings(), Reuse::Any).await?;
        let without = lab.run(suspects, &draft.without(&line.change.knob), Reuse::Any).await?;
        if with.iter().zip(&without).any(|(with, without)| with.improves_on(without)) {
            return Ok(true);
        }
    }
    Ok(false)
}
