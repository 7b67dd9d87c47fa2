module github.com/toolgen/toolgen/gen/golangci

go 1.26.0

require (
	github.com/golangci/plugin-module-register v0.1.2
	github.com/toolgen/toolgen v0.0.0-00010101000000-000000000000
	golang.org/x/tools v0.53.0
)

require (
	github.com/dave/jennifer v1.7.1 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/kljensen/snowball v0.10.0 // indirect
	github.com/santhosh-tekuri/jsonschema/v5 v5.3.1 // indirect
	golang.org/x/mod v0.44.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

replace github.com/toolgen/toolgen => ../..
