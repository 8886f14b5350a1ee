model:
  lead:
    - call: {weather: {city: Oslo}}
    - say: 'It is {{ results.weather.sky }}.'
expect:
  - sees: {lead: [clear]}
