name: session/modes-are-offered
since: 2
about: A session that has modes offers them both when it is new and when it is reopened.
dimension: output
basis: policy
user:
  - &first {say: Good morning.}
  - {say: Are you there?, restart: true, reopen: any}
model:
  lead: [say: Good morning to you., say: I am here.]
expect:
  - keeps: modes_are_offered
    help: put the modes into each answer that opens a session. A client shows no switch without them.
paths:
  - name: by a resume
    user: [*first, {say: Are you there?, restart: true, reopen: resume}]
