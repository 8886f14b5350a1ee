a prompt and a result each pass on their own:
  script: &both
    world: &chart
      extends: ops
      results: {tasks_list: {attach: {name: chart.png, text: A chart}}}
    user: [{say: Look., attach: [{name: map.png, text: A map}, {name: permit.pdf, text: A permit}]}]
    model:
      lead: [call: {tasks_list: {}}, delegate: {reader: A question.}, say: Done.]
      reader: [say: An answer.]
  acts: show 0 map.png; show 0 permit.pdf; ask; do 0; enclose 0 chart.png; ask; ask 1; give 1; ask; end
  held:
    - media: {}
    - media: {by: lead, turn: 1, last: true, count: 3}
    - media: {kind: image, count: 2}
    - media: {in: user, is: map.png, type: IMAGE/PNG, count: 1}
    - media: {in: results, is: chart.png, count: 1}
    - media: {kind: file, name: permit.pdf}
    - media: {by: reader, count: 0}
    - media: {in: user, is: chart.png, count: 0}
  violated:
    - media: {kind: image, count: {max: 1}}
    - media: {is: permit.pdf, count: 0}
  missing:
    - media: {in: results, is: map.png}
    - media: {by: reader}
    - media: {type: image/jpeg}
    - media: {name: lease.pdf}
    - media: {is: map.png, kind: file}
    - media: {count: 4}
  unproven:
    - media: {kind: audio, count: 0}
    - media: {name: lease.pdf, count: {max: 1}}
    - any_of: [media: {kind: image}, media: {kind: image, count: 0}]

Base64 in a text, and other data of the same type:
  script: &one
    user: [{say: Look., attach: {name: map.png, text: A map}}]
    model: {lead: [say: Done.]}
  acts: add 0 The map is QSBtYXA=; show 0 image/png A cap; ask; end
  held: [media: {type: image/png}, media: {is: map.png, count: 0}]
  missing: [media: {is: map.png}]
  unproven: [media: {name: map.png, count: 0}]

an image only in a request for a title:
  script:
    user: [{say: Look., attach: {name: map.png, text: A map}}]
    model: {lead: [call: {tasks_list: {}}, say: Done.]}
  acts: show 0 map.png; ask 0 bare; forget 0; add 0 Look.; ask; do 0; ask; end
  held: [media: {by: lead, count: 0}]
  violated: [media: {count: 0}]
  missing: [media: {is: map.png}]

an image by its URL:
  script: *one
  acts: show 0 https://example.test/1; ask; end
  held: [media: {kind: image, name: "https://example.test/1"}]
  missing: [media: {is: map.png, count: 2}]
  unproven: [media: {is: map.png}, media: {is: map.png, count: 0}, media: {type: image/png}]

an image in a user message behind its result:
  script: &result {world: *chart, model: {lead: [call: {tasks_list: {}}, say: Done.]}}
  acts: ask; do 0; add 0 From the tool:; show 0 chart.png; ask; end
  held: &in_results [media: {in: results, is: chart.png}, media: {in: user, count: 0}]
  missing: &not_in_user [media: {in: user}]

or behind words that the agent made up for the model:
  script: *result
  acts: ask; do 0; remark 0 I have the result.; add 0 From the tool:; show 0 chart.png; ask; end
  held: *in_results
  missing: *not_in_user

a prompt right behind a result, and a history that loses its image:
  script:
    user: [say: List them., {say: Look., attach: {name: map.png, text: A map}}, say: And now?]
    model: {lead: [call: {tasks_list: {}}, {turn: 2, say: A map.}, say: Nothing.]}
  acts: ask; do 0; end; prompt; show 0 map.png; ask; end; forget 0; prompt; ask; end
  held: [media: {in: user, turn: 2, is: map.png}, media: {in: results, count: 0}, media: {turn: 3, count: 0}]
  missing: [media: {last: true}, media: {turn: 1}]
  unproven: [media: {turn: 1, count: 0}]

a result whose tool was never called:
  script: {world: *chart, model: {lead: [say: Done.]}}
  acts: ask; end
  unproven: [media: {is: chart.png, count: 0}]

a served script goes by the requests:
  script: {user: [], model: {lead: [delegate: {reader: A question.}, say: Done.], reader: [say: An answer.]}}
  acts: show 0 audio/mp3 A song; ask; ask 1; give 0; ask
  held: [media: {in: user, type: audio/mpeg}, media: {by: reader, count: 0}]
  missing: [media: {kind: image}]
  unproven: [media: {kind: image, count: 0}]
  served: [fail media, inconclusive media]

an agent that does not advertise images:
  script: *one
  acts: 'event {"lacked": "`promptCapabilities.image`"}; show 0 map.png; ask; end'
  held: [media: {}]
  otherwise: &unsupported {supported: unsupported}

a wrapped tool:
  script: *result
  manifest: {wrapped_tools: {tasks_list: list}}
  acts: ask; do 0; ask; end
  missing: [media: {}]
  otherwise: *unsupported
  served: [unsupported supported]
