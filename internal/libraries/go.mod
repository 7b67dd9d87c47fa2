module github.com/toolgen/toolgen/internal/libraries

go 1.26.0

require github.com/toolgen/toolgen v0.0.0

replace github.com/toolgen/toolgen => ../..
