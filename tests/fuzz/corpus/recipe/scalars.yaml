---
version: 1
by: position
accept-header: ["a,b"]
key: a,b
map: [a=b, "#2=c"]
fill-missing: |
  two
  lines
output: postgresql://me:pw@host/db::t
