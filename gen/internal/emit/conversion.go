package emit

import (
	"regexp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// This file holds the bodies of the helpers for converted types. In them, v points
// to the Go value and m is the value that crosses the wire.

func (f *file) readConverted(t *model.Type) (body []jen.Code) {
	if t.TakesNull {
		body = append(body, jen.If(f.local("r").Dot("Null").Call()).Block(jen.Return()))
	}
	convert := []jen.Code{f.expand(t.Conversion.Code, t.Conversion)}
	if t.Conversion.Fails {
		convert = []jen.Code{
			jen.Var().Add(f.local("err")).Error(),
			convert[0],
			f.local("r").Dot("Converted").Call(f.local("err")),
		}
	}
	return append(body,
		jen.Var().Add(f.local("m"), f.spell(t.Elem.Go, t.Elem.Display)),
		f.read(t.Elem, place{f.local("m"), false}),
		jen.If(f.local("r").Dot("Accepted").Call()).Block(convert...),
	)
}

func (f *file) writeConverted(t *model.Type) (body []jen.Code) {
	if isNull := t.Conversion.IsNull; isNull != "" {
		body = append(body, jen.If(f.expand(isNull, t.Conversion)).Block(f.local("w").Dot("Null").Call(), jen.Return()))
	}
	write := f.write(t.Elem, f.local("w"), place{f.local("m"), false})
	if t.Conversion.Fails {
		write = jen.If(f.local("w").Dot("Converted").Call(f.local("err"))).Block(write)
	}
	return append(body, f.expand(t.Conversion.Code, t.Conversion), write)
}

var placeholder = regexp.MustCompile(`\$(\w+)|\$\{([^}]+)\}`)

// expand returns source, which is code of c, with this file's names in it.
func (f *file) expand(source string, c *model.Conversion) jen.Code {
	code := jen.Null()
	for {
		match := placeholder.FindStringSubmatchIndex(source)
		if match == nil {
			return code.Op(source)
		}
		code.Op(source[:match[0]])
		if isLocal := match[2] >= 0; isLocal {
			code.Add(f.local(source[match[2]:match[3]]))
		} else {
			code.Add(f.nameIn(c, source[match[4]:match[5]]))
		}
		source = source[match[1]:]
	}
}

// nameIn returns what ${name} stands for in the code of c.
func (f *file) nameIn(c *model.Conversion, name string) jen.Code {
	if spelling, ok := c.Names[name]; ok {
		return f.spell(spelling, name)
	}
	dot := strings.LastIndexByte(name, '.')
	return f.qualified(name[:dot], name[dot+1:])
}
