module github.com/toolgen/toolgen/examples

go 1.26.0

tool github.com/toolgen/toolgen/cmd/toolgen

require github.com/toolgen/toolgen v0.0.0-00010101000000-000000000000

replace github.com/toolgen/toolgen => ../
