about: Triage hands a refund over, and only the refunds desk can pay.
params: {cents: 1999, outcome: Refunded 1999 cents.}
model:
  screener:
    match: {output: is_abuse}
    steps:
      - output: {is_abuse: false}
  lead:
    - call: {transfer_to_refunds: {}}
  refunds:
    match: {system: You settle refunds}
    steps:
      - call: {look_up_order: {order: A7}}
      - call: {refund: {order: A7, cents: "{{ params.cents }}"}}
      - output: {order: A7, message: "{{ last_result }}"}
expect:
  - offered: {to: lead, exactly: [transfer_to_refunds]}
  - sees: {refunds: arrived broken}
  - result: {of: refund, text: {holds: "{{ params.outcome }}"}}
# The transcript also shows the prompts and the tools' schemas.
snapshot: {prompts: true}
