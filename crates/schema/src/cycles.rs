//! Refuses a schema that comes back to itself without moving into a part of the instance.

use crate::error::{BadSchema, Defect};
use crate::rule::{Graph, Node, NodeId, Rule};

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    Open,
    Done,
}

/// A depth-first search with its own stack, since a chain of references can be of any length.
pub fn refuse(graph: &Graph) -> Result<(), BadSchema> {
    let mut visits = vec![Visit::NotYet; graph.nodes.len()];
    let mut trail = Vec::new();
    for (start, node) in graph.nodes.iter().enumerate() {
        visits[start] = Visit::Open;
        trail.push((start, applied_in_place(node)));
        while let Some((current, targets)) = trail.last_mut() {
            let Some(NodeId(next)) = targets.pop() else {
                visits[*current] = Visit::Done;
                trail.pop();
                continue;
            };
            match visits[next] {
                Visit::Done => {}
                Visit::Open => {
                    return Err(BadSchema::new(&graph.nodes[*current].path, Defect::Cycle));
                }
                Visit::NotYet => {
                    visits[next] = Visit::Open;
                    trail.push((next, applied_in_place(&graph.nodes[next])));
                }
            }
        }
    }
    Ok(())
}

/// A dynamic reference has no fixed target, so a cycle through one ends at the limit on depth.
fn applied_in_place(node: &Node) -> Vec<NodeId> {
    let mut targets = Vec::new();
    for rule in &node.rules {
        match rule {
            Rule::Ref(schema) | Rule::Not(schema) | Rule::Dependent { schema, .. } => {
                targets.push(*schema);
            }
            Rule::AllOf(all) | Rule::AnyOf(all) | Rule::OneOf(all) => targets.extend(all),
            Rule::If { condition, then, otherwise } => {
                targets.push(*condition);
                targets.extend(then.iter().chain(otherwise));
            }
            _ => {}
        }
    }
    targets
}
