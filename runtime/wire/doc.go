// Package wire reads tool arguments and writes tool results. Generated code
// and the runtime call it; other programs have no need to.
//
// Every rule of checking and repair lives in [Reader], which follows a schema
// through the JSON in one pass. Generated code only says where each value goes:
//
//	for r.BeginObject(); r.NextKey(); {
//		switch r.Key() {
//		case "text":
//			wire.ReadString(r, &v.Text)
//		case "labels":
//			wire.ReadSlice(r, &v.Labels, wire.ReadString)
//		}
//	}
//
// No function that reads returns an error. The Reader notes the problem, passes
// over the value and goes on, so that one reply tells the model all that is
// wrong. A [Writer] likewise keeps its first error until the end.
//
// Generated code calls the Read and Write functions and the methods of Reader and
// Writer. The runtime starts a walk with [Input] or [Encode], and examines a
// finished value with [Redact] and [CheckResult].
package wire
