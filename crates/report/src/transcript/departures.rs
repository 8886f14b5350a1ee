//! Where the agent did not pass on what the script gave it. An agent that does gets no line.

use serde_json::json;
use tableread_base::text::{mentions, unescape};
use tableread_trace::{Event, Exchange, Execution, Trace};

/// A long result may be cut, so only its start has to arrive.
const WORDS_CHECKED: usize = 20;
/// Fewer characters can match by chance.
const LEAST_CHARS: usize = 10;

/// What the user was shown of the lead's answer, if not all of it.
pub fn of_answer(trace: &Trace, exchange: &Exchange) -> Option<String> {
    let answer =
        exchange.answer.final_text.as_deref().map(str::trim).filter(|text| !text.is_empty())?;
    let has_ended = trace.endings().any(|(turn, ending)| turn == exchange.turn && ending.is_ok());
    if !has_ended || trace.was_cancelled(exchange.turn) {
        return None;
    }
    let later = trace.entries.iter().filter(|entry| entry.at >= exchange.asked);
    let in_turn = later.take_while(|entry| {
        !matches!(entry.event, Event::Prompted { .. }) || entry.at == exchange.asked
    });
    let told: String = in_turn.filter_map(|entry| entry.event.message_chunk()).collect();
    match start_in(answer, |start| mentions(&told, start)) {
        Start::Whole => None,
        Start::None => Some("the user is not shown this".to_owned()),
        Start::Part(part) => Some(format!("the user is shown {part}")),
    }
}

/// How a call's arguments and result differ from what the model and the tool gave.
pub fn of_execution(trace: &Trace, call: usize, execution: &Execution) -> Vec<String> {
    let (proposed, mut lines) = (&trace.calls[call], Vec::new());
    let args = json!(execution.arrival.args);
    if args != proposed.call.args && proposed.call.fault.is_none() {
        lines.push(format!(
            "with other arguments: {}",
            super::quoted(&tableread_base::text::sorted_json(&args))
        ));
    }
    // A cancel races with the result, and an error may be put in the agent's own words.
    if let (Ok(result), Some(given)) = (&execution.result, trace.result_given(call))
        && !trace.was_cancelled(proposed.turn)
    {
        let (result, given) =
            (unescape(result).to_lowercase(), unescape(&given.text).to_lowercase());
        let words = result
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty());
        if !words.take(WORDS_CHECKED).all(|word| given.contains(word)) {
            lines.push("the model is given other text".to_owned());
        }
    }
    lines
}

pub enum Start {
    Whole,
    /// `the first 20 of 30 characters`
    Part(String),
    None,
}

/// How much of `text`, from its start, has arrived.
pub fn start_in(text: &str, has_arrived: impl Fn(&str) -> bool) -> Start {
    if has_arrived(text.trim()) {
        return Start::Whole;
    }
    let ends: Vec<usize> =
        text.char_indices().map(|(at, character)| at + character.len_utf8()).collect();
    match ends.partition_point(|&end| has_arrived(&text[..end])) {
        ..LEAST_CHARS => Start::None,
        arrived => Start::Part(format!("the first {arrived} of {} characters", ends.len())),
    }
}
