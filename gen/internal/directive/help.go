package directive

import (
	"fmt"
	"strings"
)

// Help returns the table as text for a terminal.
func Help() string {
	var out strings.Builder
	for _, group := range table {
		fmt.Fprintf(&out, "\n%s\n\n%s\n", strings.ToUpper(group.Title), wrap(group.Note, ""))
		for _, spec := range group.Specs {
			fmt.Fprintf(&out, "  %-32s on a %s\n%s", spec.Usage(), spec.On, wrap(spec.Help, "      "))
		}
	}
	return out.String()
}

func wrap(text, indent string) string {
	const width = 80
	var out strings.Builder
	line := indent
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > width && line != indent {
			out.WriteString(strings.TrimRight(line, " ") + "\n")
			line = indent
		}
		line += word + " "
	}
	return out.String() + strings.TrimRight(line, " ") + "\n"
}
