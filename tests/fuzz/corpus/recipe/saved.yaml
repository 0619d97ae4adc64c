version: 1
inputs: ["sales/*.csv"]
exclude: ["*draft*"]
"null": [NA]
map:
  regoin: region
  "net, EUR": amount
on-mismatch: ignore
order: [region]
drop: ["#4"]
source: file
distinct: true
type: {zip: text}
output: all.csv
mode: replace
name: sales
seen-columns: [zip, region, amount, note, regoin, "net, EUR"]
for:
- match: "feb*"
  delimiter: semicolon
  skip-footer: 1
  fill: {channel: "no"}
