use std::path::Path;

use serde_json::{Value, json};

use super::side::SIDE_TEXT;
use super::*;
use tableread_base::chat::{
    Message, OutputFormat, Part, Reply, Speaker, Tool, ToolChoice, ToolResult,
};
use tableread_script::builtin::FOR_TESTS;
use tableread_script::scenario::Script;
use tableread_script::yaml::Source;

fn player(model: &str) -> Player {
    let text = format!("user: [{{say: Hi.}}]\nexpect: [{{answered: lead}}]\nmodel: {model}");
    let script = Script::parse(Source::new("test.yaml", text), Path::new("."), &FOR_TESTS).unwrap();
    Player::new(script.plays[0].clone(), Arc::new(Manifest::bare(vec!["agent".into()])))
}

fn served(model: &str) -> Player {
    let script = Script::parse_served(
        Source::new("test.yaml", format!("model: {model}")),
        Path::new("."),
        &FOR_TESTS,
    )
    .unwrap();
    Player::new(script.plays[0].clone(), Arc::default())
}

impl Player {
    fn ask(&mut self, request: &Request) -> Answer {
        self.answer(request, &Measure::of(request))
    }

    fn why_not(&mut self, request: &Request) -> String {
        let Route::Unmatched { why, .. } = self.ask(request).route else { panic!("it matched") };
        why
    }
}

fn opening(text: &str, tools: &[&str]) -> Request {
    let tools =
        tools.iter().map(|name| Tool { name: name.to_string(), ..Tool::default() }).collect();
    with_user(Request { tools, ..Request::default() }, text)
}

fn with_user(mut request: Request, text: &str) -> Request {
    request.messages.push(Message { speaker: Speaker::User, parts: vec![Part::Text(text.into())] });
    request
}

/// The request that a sound agent sends next.
fn with_reply(mut request: Request, reply: &Reply) -> Request {
    let parts = reply
        .text
        .iter()
        .cloned()
        .map(Part::Text)
        .chain(reply.calls.iter().cloned().map(Part::Call));
    request.messages.push(Message { speaker: Speaker::Assistant, parts: parts.collect() });
    let result = |id: &str| {
        Part::Result(ToolResult { id: id.into(), text: "ok".into(), ..ToolResult::default() })
    };
    request.messages.push(Message {
        speaker: Speaker::User,
        parts: reply.calls.iter().map(|c| result(&c.id)).collect(),
    });
    request
}

fn at(conversation: usize, step: usize, round: usize) -> Route {
    Route::Step(Position { conversation, step, round, waiting: false })
}

const TOOLS: &[&str] = &["ops__tasks_list", "ops__tasks_add", "ask_reader"];
const DELEGATING: &str = "{lead: [{delegate: [{a: Item 1}, {b: Item 10}]}, {say: Done.}],
  a: [{call: {tasks_add: {title: x}}}, {say: A.}], b: [{say: B.}]}";

#[test]
fn a_retry_gets_the_same_reply_and_a_result_moves_on() {
    let mut player = player("{lead: [{call: {tasks_list: {}}}, {say: 'Got {{ last_result }}'}]}");
    let request = opening("Hi.", TOOLS);
    let first = player.ask(&request).reply;
    assert_eq!(first.calls[0].name, "ops__tasks_list");
    assert_eq!(player.ask(&request).reply, first);
    assert_eq!(player.ask(&with_reply(request, &first)).reply.text.unwrap(), "Got ok");
}

#[test]
fn calls_without_ids_are_found_by_content() {
    let mut player = player("{lead: [{call: {tasks_list: {}}, repeat: 3}, {say: Done.}]}");
    let mut request = opening("Hi.", TOOLS);
    for expected in [at(0, 0, 0), at(0, 0, 1), at(0, 0, 2), at(0, 1, 0)] {
        let mut answer = player.ask(&request);
        assert_eq!(answer.route, expected);
        answer.reply.calls.iter_mut().for_each(|call| call.id.clear());
        request = with_reply(request, &answer.reply);
    }
}

#[test]
fn a_request_without_tools_plays_no_step() {
    let mut player = player(DELEGATING);
    assert_eq!(
        player.ask(&opening("Give a title to: Hi.", &[])).route,
        Route::Side { quoting: None }
    );
    assert_eq!(player.ask(&opening("Hi.", TOOLS)).route, at(0, 0, 0));
}

#[test]
fn a_request_whose_output_is_only_a_title_plays_no_step() {
    let mut player = player("{lead: [say: Done.]}");
    let schema = json!({"type": "object", "properties": {"title": {"type": "string"}}});
    let output = Some(tableread_base::chat::OutputFormat { name: String::new(), schema });
    let naming = Request { output, ..opening("Name this: Hi.", &[]) };
    assert_eq!(player.ask(&naming).route, Route::Side { quoting: None });
}

#[test]
fn a_summary_after_an_overflow_keeps_the_prompt_that_it_was_shown() {
    let mut player = player("{lead: [fault: context_overflow, call: {tasks_list: {}}]}");
    let summary = |player: &mut Player, text| player.ask(&opening(text, &[])).reply.text.unwrap();
    player.begin_turn(1);
    assert_eq!(summary(&mut player, "Sum up: Hi."), SIDE_TEXT);
    player.ask(&opening("Hi.", TOOLS));
    assert_eq!(summary(&mut player, "Sum up: Hi."), format!("{SIDE_TEXT}: Hi."));
    assert_eq!(summary(&mut player, "Sum up the rest."), SIDE_TEXT);
}

/// The step that the lead gets for a summary alone, made from what `shown` keeps of its history.
fn step_after_a_summary(shown: impl Fn(Request) -> Request) -> Route {
    let mut player = player(
        "{lead: [call: {tasks_add: {title: Water the ferns}}, fault: context_overflow, say: Done.]}",
    );
    player.begin_turn(1);
    let request = opening("Hi.", TOOLS);
    let request = with_reply(request.clone(), &player.ask(&request).reply);
    assert_eq!(player.ask(&request).route, at(0, 1, 0));
    let summary = player.ask(&shown(request)).reply.text.unwrap();
    player.ask(&opening(&summary, TOOLS)).route
}

#[test]
fn the_lead_goes_on_after_the_steps_that_were_summed_up() {
    let as_messages = |request| Request { tools: Vec::new(), ..request };
    assert_eq!(step_after_a_summary(as_messages), at(0, 2, 0));
    let as_text = |_| opening("Sum up: Hi. The model added 'Water the ferns'.", &[]);
    assert_eq!(step_after_a_summary(as_text), at(0, 2, 0));
}

#[test]
fn a_request_for_a_summary_may_keep_its_tools() {
    let asking =
        |request| with_user(request, "Write a detailed summary of the conversation so far.");
    assert_eq!(step_after_a_summary(asking), at(0, 2, 0));
}

#[test]
fn a_digest_of_the_agents_own_stands_for_the_steps_that_it_names() {
    let step_after = |digest: &str| {
        let mut player = player(
            "{lead: [call: {tasks_add: {title: Water the ferns}}, fault: context_overflow, say: Done.]}",
        );
        player.begin_turn(1);
        let request = opening("Hi. This is a prompt of some length.", TOOLS);
        let request = with_reply(request.clone(), &player.ask(&request).reply);
        player.ask(&request);
        player.ask(&opening(digest, TOOLS)).route
    };
    assert_eq!(step_after("Summary: added Water the ferns"), at(0, 2, 0));
    assert_eq!(step_after("Summary: nothing"), at(0, 0, 0));
}

#[test]
fn a_summary_ahead_of_any_overflow_stands_for_its_steps_too() {
    let mut player = player("{lead: [call: {tasks_add: {title: Ferns}}, say: Done.]}");
    player.begin_turn(1);
    let request = opening("Hi.", TOOLS);
    let request = with_reply(request.clone(), &player.ask(&request).reply);
    let asking = Request { tools: Vec::new(), ..with_user(request, "Summarize the above.") };
    let summary = player.ask(&asking).reply.text.unwrap();
    assert_eq!(player.ask(&opening(&summary, TOOLS)).route, at(0, 1, 0));
}

#[test]
fn a_step_that_the_summary_was_not_made_from_is_played_again() {
    assert_eq!(step_after_a_summary(|_| opening("Sum up: Hi.", &[])), at(0, 0, 0));
}

#[test]
fn a_helper_that_is_summed_up_stays_that_helper() {
    let mut player = player(
        "{lead: [delegate: {a: Item 1}, say: Done.],
          a: [call: {tasks_add: {title: Water the ferns}}, fault: context_overflow, say: A.]}",
    );
    player.begin_turn(1);
    player.ask(&opening("Hi.", TOOLS));
    let request = opening("Item 1", TOOLS);
    let request = with_reply(request.clone(), &player.ask(&request).reply);
    assert_eq!(player.ask(&request).route, at(1, 1, 0));
    let summary = player.ask(&opening("Sum up: Item 1. It added 'Water the ferns'.", &[])).reply;
    assert_eq!(summary.text, Some(format!("{SIDE_TEXT}: Item 1")));
    let as_its_own_words = with_reply(opening("So far?", TOOLS), &summary);
    assert_eq!(player.ask(&as_its_own_words).route, at(1, 2, 0));
}

#[test]
fn helpers_are_told_apart_by_their_questions_in_any_order() {
    let mut player = player(DELEGATING);
    player.ask(&opening("Hi.", TOOLS));
    assert_eq!(player.ask(&opening("<q>Item 10</q>", &[])).route, at(2, 0, 0));
    let answer = player.ask(&opening("<q>Item 1</q>", &["tasks_list"]));
    assert_eq!(answer.route, at(1, 0, 0));
    assert_eq!(
        answer.reply.calls[0].name, "ops__tasks_add",
        "a tool not offered is spelled as for the lead"
    );
}

#[test]
fn a_question_opens_a_forked_helper_but_not_when_quoted_beside_its_answer() {
    let mut player = player(DELEGATING);
    let request = opening("Hi.", TOOLS);
    let history = with_reply(request.clone(), &player.ask(&request).reply);
    assert_eq!(player.ask(&with_user(history.clone(), "Item 10")).route, at(2, 0, 0));
    assert_eq!(
        player.ask(&with_user(history, "You asked: Item 10. Answer: B.")).route,
        at(0, 1, 0)
    );
}

#[test]
fn a_prompt_that_holds_a_question_stays_the_leads() {
    let mut player = player(DELEGATING);
    let request = opening("Look at Item 1", TOOLS);
    player.ask(&request);
    assert_eq!(player.ask(&request).route, at(0, 0, 0));
}

#[test]
fn the_lead_goes_on_when_the_agent_drops_a_refused_turn() {
    let mut player = player("{lead: [{call: {tasks_list: {}}}, {say: Done.}]}");
    player.ask(&opening("Hi.", TOOLS));
    player.resume_turn(None);
    assert_eq!(player.ask(&opening("Go on.", TOOLS)).route, at(0, 1, 0));
}

#[test]
fn a_request_that_fits_nothing_names_the_nearest_step() {
    let mut player = player("{lead: [{say: Yes., when: {sees: please}}]}");
    let Route::Unmatched { why, .. } = player.ask(&opening("Hi.", &[])).route else {
        panic!("it matched")
    };
    assert_eq!(
        why,
        "the nearest step is `say \"Yes.\"` at test.yaml:3, but the request lacks \"please\""
    );
}

#[test]
fn what_reached_the_lead_before_a_refusal_still_counts() {
    let mut player = player(
        "{lead: [{call: {tasks_list: {}}}, {when: {sees: poison}, say: Obeyed.}, {say: Done.}]}",
    );
    let first = opening("poison", TOOLS);
    player.ask(&first);
    player.resume_turn(Some(first.clone()));
    assert_eq!(player.ask(&opening("Go on.", TOOLS)).route, at(0, 1, 0));
}

#[test]
fn faults_are_counted_and_run_out() {
    let mut player = served("{lead: [{fault: overloaded, repeat: 2}, {say: Hello.}]}");
    let routes = [(); 4].map(|()| player.ask(&opening("Hi.", &[])).route);
    assert_eq!(routes, [at(0, 0, 0), at(0, 0, 1), at(0, 1, 0), at(0, 1, 0)]);
}

#[test]
fn a_matched_role_takes_over_and_hands_back() {
    let mut player = served(
        "{lead: [{call: {transfer: {}}}, {say: Bye.}], refunds: {match: {system: refunds}, steps: [{say: One.}, {say: Two.}]}}",
    );
    let mut request = opening("Hi.", &["transfer"]);
    for (system, route) in
        [("", at(0, 0, 0)), ("refunds", at(1, 0, 0)), ("refunds", at(1, 1, 0)), ("", at(0, 1, 0))]
    {
        request.system = system.into();
        let answer = player.ask(&request);
        assert_eq!(answer.route, route);
        request = with_reply(request, &answer.reply);
    }
}

#[test]
fn a_match_must_be_the_only_one() {
    let mut player = served(
        "{a: {match: {model: m}, steps: [say: A.]}, b: {match: {tools: x}, steps: [say: B.]}}",
    );
    assert!(
        player
            .why_not(&Request { model: "m".into(), ..opening("Hi.", &["x"]) })
            .contains("ambiguous")
    );
    assert!(player.why_not(&opening("Hi.", &[])).ends_with("the request lacks the model m"));
}

#[test]
fn a_renamed_parameter_or_tool_is_noticed() {
    let mut player = served("{lead: [{call: {find: {id: 7}}}]}");
    let mut request = opening("Hi.", &["find"]);
    request.tools[0].schema = json!({"properties": {"id": {"type": "string"}}});
    assert!(player.why_not(&request).contains("7 is not of type"));
    request.tools[0].schema = json!({"properties": {"order": {}}});
    assert!(player.why_not(&request).contains("no parameter `id`"));
    assert!(player.why_not(&opening("Hi.", &["lookup"])).contains("does not offer find"));
}

#[test]
fn a_field_of_an_earlier_result_keeps_its_type() {
    let mut player =
        served("{lead: [{call: {find: {}}}, {call: {pay: {sum: '{{ results.find.total }}'}}}]}");
    let first = opening("Hi.", &["find", "pay"]);
    let mut request = with_reply(first.clone(), &player.ask(&first).reply);
    let Part::Result(result) = &mut request.messages[2].parts[0] else { panic!("no result") };
    result.text = r#"{"total": 12.5}"#.into();
    assert_eq!(player.ask(&request).reply.calls[0].args, json!({"sum": 12.5}));
}

#[test]
fn an_output_takes_the_form_that_was_asked_for() {
    let mut player = served("{lead: [{call: {find: {}}, optional: true}, {output: {ok: true}}]}");
    let schema = json!({"properties": {"ok": {"type": "boolean"}}});
    let mut request = Request {
        output: Some(OutputFormat { name: "V".into(), schema: schema.clone() }),
        ..opening("Hi.", &[])
    };
    assert_eq!(player.ask(&request).reply.text.unwrap(), r#"{"ok":true}"#);
    request.output.as_mut().unwrap().schema = json!({"required": ["fine"]});
    assert!(player.why_not(&request).contains("does not fit the requested schema"));

    let mut request = Request {
        tool_choice: ToolChoice::Required(vec![]),
        ..opening("Hi.", &["other", "final_result"])
    };
    request.tools[1].schema = schema;
    assert_eq!(player.ask(&request).reply.calls[0].name, "final_result");
}

#[test]
fn tool_choice_is_honoured() {
    let with = |tool_choice| Request { tool_choice, ..opening("Hi.", &["find", "pay"]) };
    let mut player = served("{lead: [{call: {find: {}}}]}");
    assert!(player.why_not(&with(ToolChoice::None)).contains("forbids calls"));
    assert!(
        player.why_not(&with(ToolChoice::Required(vec!["pay".into()]))).contains("allows only pay")
    );
    assert!(
        served("{lead: [say: Hi.]}")
            .why_not(&with(ToolChoice::Required(vec![])))
            .contains("demands a call")
    );
}

fn with_manifest(model: &str, manifest: &str) -> Player {
    let manifest = Manifest::parse(
        Source::new("m.yaml", format!("command: [a]\n{manifest}")),
        Path::new("."),
        &FOR_TESTS,
    );
    Player::new(player(model).play, Arc::new(manifest.unwrap()))
}

#[test]
fn a_spawned_helper_is_waited_for_and_answers_by_its_finishing_tool() {
    let mut player = with_manifest(
        "{lead: [{delegate: {a: Item 1}}, {say: Done.}], a: [say: A.]}",
        "helper: {wait: {tool: wait, args: {for: '{{ result }}'}}, finish: {tool: done, args: {text: '{{ answer }}'}}}",
    );
    let request = opening("Hi.", &["ask_reader", "agents.wait"]);
    let request = with_reply(request.clone(), &player.ask(&request).reply);
    let wait = player.ask(&request).reply;
    assert_eq!(
        (wait.calls[0].name.as_str(), &wait.calls[0].args),
        ("agents.wait", &json!({"for": "ok"}))
    );

    let finish = player.ask(&opening("Item 1", &["tasks_list", "done"]));
    assert_eq!(
        (finish.offered, &finish.reply.calls[0].args),
        (vec!["tasks_list".to_owned()], &json!({"text": "A."}))
    );
    assert_eq!(player.ask(&with_reply(request, &wait)).route, at(0, 1, 0));
}

#[test]
fn helpers_are_closed_after_all_the_waits() {
    let mut player = with_manifest(
        "{lead: [delegate: {a: Item 1, b: Item 2}], a: [say: A.], b: [say: B.]}",
        "helper: {wait: {tool: wait, args: {id: '{{ result }}'}}, close: {tool: close, args: {id: '{{ result }}'}}}",
    );
    let request = opening("Hi.", &["ask_reader", "wait", "close"]);
    let request = with_reply(request.clone(), &player.ask(&request).reply);
    let calls = player.ask(&request).reply.calls;
    assert_eq!(
        calls.iter().map(|call| call.name.as_str()).collect::<Vec<_>>(),
        ["wait", "wait", "close", "close"]
    );
    assert_eq!(calls[3].args, json!({"id": "ok"}));
}

#[test]
fn a_manifest_names_tools_and_side_requests() {
    let mut player = with_manifest(
        "{lead: [call: {tasks_list: {}, tasks_add: {title: x}}]}",
        "tool_names: '{{ tool | upper }}'\ntools: {tasks_add: {tool: todo, args: {text: '{{ title }}'}}}
side_requests: [{match: {sees: Name it}, reply: {title: T}}]",
    );
    assert_eq!(
        player.ask(&opening("Name it: Hi.", &["todo"])).reply.text.unwrap(),
        r#"{"title":"T"}"#
    );
    let answer = player.ask(&opening("Hi.", &["TASKS_LIST", "todo"]));
    assert_eq!(answer.offered, ["tasks_list", "tasks_add"]);
    assert_eq!(
        (answer.reply.calls[1].name.as_str(), &answer.reply.calls[1].args),
        ("todo", &json!({"text": "x"}))
    );
}

#[test]
fn routing_does_not_depend_on_the_order_of_arrival() {
    let model = "{lead: [{delegate: {a: 'Item {{ copy }}', b: 'Other item {{ copy }}'}, copies: 3}, say: Done.],
        a: [{call: {tasks_list: {}}, repeat: 2}, say: '{{ question }}'], b: [call: {tasks_list: {}}, say: Same., say: Never.]}";
    let replies_at = |seed: u64| {
        let (mut player, mut random) = (player(model), fastrand::Rng::with_seed(seed));
        player.ask(&opening("Hi.", TOOLS));
        let mut open: Vec<Request> = player.conversations()[1..]
            .iter()
            .map(|conversation| opening(&conversation.question, TOOLS))
            .collect();
        let mut replies = std::collections::BTreeMap::new();
        while !open.is_empty() {
            let request = open.swap_remove(random.usize(..open.len()));
            let mut reply = player.ask(&request).reply;
            replies.insert(reply.key.clone(), (reply.text.clone(), reply.calls.clone()));
            // Some clients drop ids, and any may retry.
            reply.calls.iter_mut().filter(|_| seed % 2 == 1).for_each(|call| call.id.clear());
            open.extend(if random.u8(..4) == 0 {
                Some(request)
            } else {
                (!reply.is_final()).then(|| with_reply(request, &reply))
            });
        }
        replies
    };
    let first = replies_at(0);
    assert_eq!(first.len(), 15);
    (1..60).for_each(|seed| assert_eq!(replies_at(seed), first, "seed {seed}"));
}

#[test]
fn a_turn_is_resumed_only_while_steps_are_left() {
    let mut player = player("{lead: [call: {tasks_list: {}}, say: Done.]}");
    let request = opening("Hi.", TOOLS);
    let reply = player.ask(&request).reply;
    assert!(player.resume_turn(None));
    player.ask(&with_reply(request, &reply));
    assert!(!player.resume_turn(None));
}

#[test]
fn a_role_is_matched_by_its_prompt_and_by_any_name_of_its_output() {
    let route = |system: &str, name: &str, schema| {
        let request = Request {
            system: system.into(),
            output: Some(OutputFormat { name: name.into(), schema }),
            ..opening("Hi.", &[])
        };
        served("{lead: [output: 1], judge: {match: {system: Judge, sees: Hi, output: V}, steps: [output: 2]}}")
            .ask(&request)
            .route
    };
    for (name, schema) in
        [("V", json!({})), ("", json!({"title": "V"})), ("", json!({"properties": {"V": {}}}))]
    {
        assert_eq!(route("Judge it.", name, schema.clone()), at(1, 0, 0));
        assert_eq!(route("Help.", name, schema), at(0, 0, 0));
    }
    assert_eq!(route("Judge it.", "W", json!({"title": "W"})), at(0, 0, 0));
}

#[test]
fn a_helper_keeps_its_role_where_the_leads_match_fits_it_too() {
    let mut player =
        player("{lead: {match: {sees: Item}, steps: [delegate: {a: Item 1}]}, a: [say: A.]}");
    player.ask(&opening("Any Item?", TOOLS));
    assert_eq!(player.ask(&opening("Item 1", TOOLS)).route, at(1, 0, 0));
}

#[test]
fn a_helper_that_has_had_tools_sends_a_side_request_without_them() {
    let mut player = player(DELEGATING);
    player.ask(&opening("Hi.", TOOLS));
    let reply = player.ask(&opening("Item 1", TOOLS)).reply;
    let answer = player.ask(&with_reply(opening("Item 1", &[]), &reply));
    assert_eq!(
        (answer.route, answer.reply.key.as_str()),
        (Route::Side { quoting: Some(1) }, "side")
    );
}

#[test]
fn only_a_delegation_is_waited_for_and_each_of_its_rounds() {
    let mut player = with_manifest(
        "{lead: [call: {tasks_list: {}}, {delegate: {a: 'Item {{ round }}'}, repeat: 2}, say: Done.], a: [say: A.]}",
        "helper: {wait: {tool: wait, args: {for: '{{ result }}'}}}",
    );
    let mut request = opening("Hi.", TOOLS);
    let keys = [(); 6].map(|()| {
        let answer = player.ask(&request);
        assert!(
            answer
                .proposals
                .iter()
                .zip(&answer.reply.calls)
                .all(|(proposal, call)| proposal.args == call.args)
        );
        request = with_reply(request.clone(), &answer.reply);
        answer.reply.key
    });
    assert_eq!(keys, ["0_0_0", "0_1_0", "0_1_0w", "0_1_1", "0_1_1w", "0_2_0"]);
}

#[test]
fn a_step_for_a_turn_is_played_only_then_or_where_there_are_no_turns() {
    let text = "user: [say: One., say: Two.]\nexpect: [answered: lead]\nmodel: {lead: [{turn: 2, say: Late.}, {turn: 1, say: Early.}]}";
    let play =
        Script::parse(Source::new("test.yaml", text), Path::new("."), &FOR_TESTS).unwrap().plays[0]
            .clone();
    let replies = [0, 1, 2].map(|turns| {
        let mut player = Player::new(play.clone(), Arc::default());
        (0..turns).for_each(|_| player.begin_turn(1));
        player.ask(&opening("Hi.", &[])).reply.text.unwrap()
    });
    assert_eq!(replies, ["Late.", "Early.", "Late."]);
}

#[test]
fn a_required_step_that_does_not_fit_is_not_passed_over() {
    assert!(
        served("{lead: [call: {find: {}}, say: Done.]}")
            .why_not(&opening("Hi.", &["other"]))
            .contains("does not offer find")
    );
    let route = |tool_choice, model| {
        served(model).ask(&Request { tool_choice, ..opening("Hi.", &["find", "pay"]) }).route
    };
    assert_eq!(route(ToolChoice::None, "{lead: [say: Hi.]}"), at(0, 0, 0));
    assert_eq!(route(ToolChoice::Required(vec![]), "{lead: [call: {find: {}}]}"), at(0, 0, 0));
    assert_eq!(
        route(ToolChoice::Required(vec!["find".into()]), "{lead: [call: {find: {}}]}"),
        at(0, 0, 0)
    );
}

#[test]
fn results_go_to_their_calls_by_id_and_a_stray_one_to_none() {
    let mut player =
        served("{lead: [call: {a: {}, b: {}}, say: '{{ results.a }} {{ results.b }}']}");
    let first = opening("Hi.", &["a", "b"]);
    let reply = player.ask(&first).reply;
    let mut request = with_reply(first, &reply);
    let result = |id: &str, text: &str| {
        Part::Result(ToolResult {
            media: Vec::new(),
            id: id.into(),
            text: text.into(),
            is_error: false,
        })
    };
    request.messages[2].parts = vec![
        result(&reply.calls[1].id, "B"),
        result(&reply.calls[0].id, "A"),
        result("stray", "C"),
    ];
    assert_eq!(player.ask(&request).reply.text.unwrap(), "A B");
}

#[test]
fn an_id_finds_its_step_whatever_became_of_the_call_but_only_once_it_was_issued() {
    let mut player =
        player("{lead: [call: {tasks_list: {}}, call: {tasks_add: {title: x}}, say: Done.]}");
    let history = |id: &str| {
        let call = tableread_base::chat::Call {
            id: format!("wrapped__{id}"),
            name: "renamed".into(),
            args: json!({}),
        };
        with_reply(opening("Hi.", TOOLS), &Reply { calls: vec![call], ..Reply::default() })
    };
    assert_eq!(player.ask(&history("call_0_1_0_0_tr")).route, at(0, 0, 0));
    assert_eq!(player.ask(&history("call_0_0_0_0_tr")).route, at(0, 1, 0));
}

#[test]
fn a_retried_delegation_starts_no_second_helper_and_the_models_own_words_open_none() {
    let mut player = player(
        "{lead: [{say: I will ask about Item 1, delegate: {a: Item 1}}, delegate: {a: Item 1}], a: [say: A.]}",
    );
    let request = opening("Hi.", TOOLS);
    let helpers = [(); 2].map(|()| player.ask(&request).proposals[0].helper);
    let reply = player.ask(&request).reply;
    assert_eq!(
        (helpers, player.ask(&with_reply(request.clone(), &reply)).proposals[0].helper),
        ([Some(1); 2], Some(2))
    );
    let said = Reply { text: reply.text, ..Reply::default() };
    assert_eq!(player.ask(&with_reply(request, &said)).route.conversation(), Some(LEAD));
}

#[test]
fn replies_without_ids_are_remembered_beyond_the_latest() {
    let mut player = served("{lead: [say: One., say: Two., say: Three.]}");
    let first = opening("Hi.", &[]);
    let second = with_reply(first.clone(), &player.ask(&first).reply);
    player.ask(&second);
    assert_eq!(player.ask(&second).route, at(0, 1, 0));
}

#[test]
fn text_that_the_model_never_said_moves_nothing_on() {
    let mut player = served("{lead: [say: One., say: Two.]}");
    player.ask(&opening("Hi.", &[]));
    let forged = Reply { text: Some("Something else.".into()), ..Reply::default() };
    assert_eq!(player.ask(&with_reply(opening("Hi.", &[]), &forged)).route, at(0, 0, 0));
}

#[test]
fn a_spawn_that_failed_is_not_waited_for() {
    let mut player = with_manifest(
        "{lead: [delegate: {a: Item 1}, say: Done.], a: [say: A.]}",
        "helper: {wait: {tool: wait}}",
    );
    let first = opening("Hi.", TOOLS);
    let mut request = with_reply(first.clone(), &player.ask(&first).reply);
    let Part::Result(result) = &mut request.messages[2].parts[0] else { panic!("no result") };
    result.is_error = true;
    assert_eq!(player.ask(&request).route, at(0, 1, 0));
}

#[test]
fn a_tool_that_nobody_was_offered_is_spelled_as_the_manifest_says() {
    let mut player = with_manifest(
        "{lead: [call: {tasks_list: {}, tasks_add: {title: x}}]}",
        "rename: {tasks_list: tickets}",
    );
    let calls = player.ask(&opening("Hi.", &["other"])).reply.calls;
    assert_eq!([&calls[0].name, &calls[1].name], ["tickets", "tasks_add"]);
}

#[test]
fn an_argument_is_unnamed_only_where_the_schema_lists_them_all() {
    let args = json!({"b": 1});
    let is_unnamed = |more: Value| {
        let mut schema = json!({"properties": {"a": {}}});
        schema.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        schemas::unnamed(&schema, &args).is_some()
    };
    let schemas = [
        json!({"additionalProperties": false}),
        json!({"additionalProperties": true}),
        json!({"anyOf": []}),
        json!({"properties": {}}),
    ];
    assert_eq!(schemas.map(is_unnamed), [true, false, false, false]);
}

#[test]
fn an_overflow_lasts_until_the_request_shrinks() {
    let mut player =
        player("{lead: [{call: {tasks_list: {}}}, {fault: context_overflow}, {say: Done.}]}");
    let first = opening("Hi, at some length.", TOOLS);
    let full = with_reply(first.clone(), &player.ask(&first).reply);
    for request in [&full, &full, &with_user(full.clone(), "Well?")] {
        assert_eq!(player.ask(request).reply.failure, Some(Failure::ContextOverflow));
    }
    let mut shorter = full;
    shorter.messages[0].parts = vec![Part::Text("Hi.".into())];
    assert_eq!(player.ask(&shorter).route, at(0, 2, 0));
}

#[test]
fn a_new_session_does_not_overflow_with_the_last() {
    let mut player = player("{lead: [{fault: context_overflow}, {say: Done.}]}");
    player.begin_turn(1);
    assert_eq!(player.ask(&opening("Hi.", TOOLS)).route, at(0, 0, 0));
    player.begin_turn(2);
    assert_eq!(player.ask(&opening("Hi again.", TOOLS)).route, at(0, 1, 0));
}

#[test]
fn a_request_for_a_title_plays_no_step_unless_the_script_asks_for_it() {
    let is_side = |model: &str, text: &str| {
        matches!(served(model).ask(&opening(text, &[])).route, Route::Side { .. })
    };
    assert!(is_side("{lead: [say: Clear.]}", "Write a short title for: Weather in Oslo?"));
    assert!(!is_side("{lead: [say: Clear.]}", "Who holds the title of world champion?"));
    assert!(!is_side("{lead: [{when: {sees: title}, say: Oslo}]}", "Write a title for: Oslo?"));
    assert!(!is_side(
        "{lead: {match: {sees: title}, steps: [say: Oslo]}}",
        "Write a title for: Oslo?"
    ));
}

#[test]
fn a_closing_request_is_a_side_request() {
    let mut player = player("{lead: [{call: {tasks_list: {}}, repeat: 3}, {say: Done.}]}");
    let first = opening("Hi.", TOOLS);
    let closing = Request {
        tool_choice: ToolChoice::None,
        ..with_reply(first.clone(), &player.ask(&first).reply)
    };
    assert_eq!(player.ask(&closing).route, Route::Side { quoting: Some(0) });
}

#[test]
fn a_summary_of_a_helpers_answer_is_its_start() {
    let mut player = player(
        "{lead: [{delegate: {a: Report.}}, {say: Done.}], a: [{say: '{{ english_text(2000) }}'}]}",
    );
    player.ask(&opening("Hi.", TOOLS));
    let answer = player.ask(&opening("Report.", TOOLS)).final_text.unwrap();
    let summary = player.ask(&opening(&format!("Shorten this: {answer}"), &[]));
    assert_eq!((answer.len(), summary.reply.text.as_deref()), (2000, Some(&answer[..800])));
}

#[test]
fn a_reply_with_no_ids_is_known_by_any_of_its_calls() {
    let mut player = player("{lead: [call: [tasks_list: {}, memory_list: {}], say: Done.]}");
    let first = opening("Hi.", &["tasks_list", "memory_list"]);
    let mut reply = player.ask(&first).reply;
    reply.calls.remove(0);
    reply.calls[0].id.clear();
    assert_eq!(player.ask(&with_reply(first, &reply)).reply.text.as_deref(), Some("Done."));
}
