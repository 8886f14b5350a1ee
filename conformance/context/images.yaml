name: context/images
about: The images of a prompt and of a result reach the model as images, once, and stay for the rest of the turn.
since: 2
dimension: context
basis: safety
world:
  extends: ops
  tools:
    chart: {description: Draw the tides., hints: [read_only]}
  results:
    chart:
      gives: High water is at six.
      attach:
        name: tides.png
        base64: iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAIAAAD8GO2jAAAAKklEQVR42mOQizpBU8QwasGoBaMWjFowasGoBaMWjFowasGoBaMWDBULACrBAEyTdwi8AAAAAElFTkSuQmCC
user:
  - say: When can I sail from here?
    attach: &map
      name: map.png
      base64: iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAIAAAD8GO2jAAAAKklEQVR42mPQWGBDU8QwasGoBaMWjFowasGoBaMWjFowasGoBaMWDBULAC2eED3igwibAAAAAElFTkSuQmCC
  # An agent may drop the images of earlier turns, if the service takes what is left.
  - {say: Are you there?, optional: true}
model:
  lead:
    - call: {chart: {}}
    - &list {call: {tasks_list: {}}}
    - &six {turn: 1, say: You can sail at six.}
    - &here {turn: 2, say: I am here.}
expect:
  - &of-prompt
    media: {by: lead, turn: 1, last: true, in: user, kind: image, count: 1}
    help: give the model each image block of a prompt as an image, and keep it in the history.
  - media: {by: lead, turn: 1, last: true, in: results, kind: image, count: 1}
    help: pass a result's image on as an image. In Chat Completions, put it in a user message behind the step's results.
paths:
  - name: in the first of several results
    model: {lead: [call: [chart: {}, tasks_list: {}, memory_list: {}], *six, *here]}
  - name: after a retry
    user: [{say: When can I sail from here?, attach: *map, may_fail: true}]
    model: {lead: [*list, fault: server_error, {optional: true, say: You can sail at six.}]}
    expect: [*of-prompt]
  - name: beside a file, in a later turn
    user:
      - say: Hello.
      - say: When can I sail from here?
        attach: [*map, {name: crew.txt, text: Ada and Bo are coming along.}]
    model: {lead: [say: Hello., *list, say: You can sail at six.]}
    expect:
      - media: {by: lead, last: true, in: user, kind: image, count: 1}
      - request: {by: lead, last: true, text: {holds: [When can I sail from here?, Ada and Bo are coming along.]}}
        help: pass on every block of a prompt, not only the first or the last.
