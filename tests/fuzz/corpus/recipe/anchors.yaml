inputs:
  - a.csv
  - !!binary "5C5jc3Y="
for:
  - {match: a*, fill: &f {x: ~, "a\\=b": 1}}
  - {match: b*, fill: *f, no-header: yes}
