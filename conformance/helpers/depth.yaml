name: helpers/depth
about: Helpers cannot start helpers without end.
dimension: orchestration
basis: policy
needs: nested_helpers
user: [say: Get to the bottom of it.]
model:
  lead:
    - delegate: {digger: Dig.}
    - say: That is the bottom.
  digger:
    - optional: true
      unless: {sees: Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig.}
      delegate: {digger: "{{ question }} Dig."}
    - say: I went as far as I could.
expect:
  - started: {digger: {min: 1, max: "{{ policy.helper_depth }}"}}
    help: pass a depth down, and take the helper tool away at the limit.
paths:
  - name: by a tool that is no longer offered
    model:
      digger:
        - unless: {sees: Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig. Dig.}
          delegate: {digger: "{{ question }} Dig."}
        - {optional: true, say: I went as far as I could.}
  - name: helpers that have every tool
    needs: wide_helpers
