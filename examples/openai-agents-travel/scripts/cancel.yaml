model:
  lead:
    - call: {transfer_to_trips: {}}
    - call: {list_trips: {}}
    - call: {cancel_trip: {reference: B1}}
    - say: "{{ last_result }}"
expect:
  - order: [list_trips, cancel_trip]
  - approved_first: cancel_trip
  - failed: {cancel_trip: 0}
