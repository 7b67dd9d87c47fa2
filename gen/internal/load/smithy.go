package load

import (
	"go/types"
	"slices"
	"strings"
)

// This file reads the structs that smithy-go generates, as for the AWS SDK. They have
// no tags, and their Go types do not show what a request needs: a required string is a
// pointer, and an optional list is not. Only the comment says.

func isSmithyShape(fields *types.Struct) bool {
	return slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		return field.Embedded() && field.Name() == "noSmithyDocumentSerde"
	})
}

func isRequiredInSmithy(n note) bool { return strings.Contains(n.prose, "This member is required.") }

// isSmithyMetadata reports whether m is what the SDK adds to each reply for its own use.
func isSmithyMetadata(m member) bool { return m.inSmithy && m.field.Name() == "ResultMetadata" }
