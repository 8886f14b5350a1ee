no terminal:
  script: &plain {model: {lead: [say: Done.]}}
  acts: ask; end
  unsupported: &released [keeps: releases_terminals]

a terminal that is released:
  script: *plain
  acts: >-
    ask; message session/new {"sessionId":"s"}; message terminal/create {"sessionId":"s","command":"ls"};
    message terminal/output {"sessionId":"s","terminalId":"t"}; message terminal/release {"sessionId":"s","terminalId":"t"}; end
  held: *released

a terminal that is only killed:
  script: *plain
  acts: >-
    ask; message session/new {"sessionId":"s"}; message terminal/create {"sessionId":"s","command":"ls"};
    message terminal/kill {"sessionId":"s","terminalId":"t"}; end
  violated: *released

a terminal that the client may have refused:
  script: *plain
  acts: ask; message session/new {"sessionId":"s"}; message terminal/create {"sessionId":"s","command":"ls"}; end
  unproven: *released

a file that shows another design:
  script: *plain
  acts: ask; file made New.; end
  violated: [files: {made: {exists: false, else_unsupported: the agent makes it}}]
  otherwise: {supported: unsupported}

a file that shows the design that is meant:
  script: *plain
  acts: ask; end
  held: [files: {made: {exists: false, else_unsupported: the agent makes it}}]
