// Package runtime runs the tools that toolgen generates, on behalf of a
// language model.
//
// The model only asks, and the host's code decides: arguments are untrusted,
// identity comes from the host, and every loop ends.
//
// The package has two halves. Dispatch makes one call, and the loop, which is built
// on it, carries a conversation. A program may use the first without the second.
//
// # One call
//
// The generated Tools function returns a [Registry]. [Registry.Call] takes a
// call as the model made it, and returns a [Result] for the model to read:
//
//	result := shop.Tools(store).Call(ctx, runtime.Call{Name: name, Args: args})
//
// On the way it checks the arguments, supplies injected values, asks
// [Options.Authorize], holds the call if it needs approval, runs the tool under
// a timeout and a panic guard, trims the result and logs one record. An error
// reaches the model only if it comes from [Errorf] or is marked //tool:error.
//
// A [Ledger] adds the rules that span calls: after the model has read third-party
// text each write needs approval, and so does a repeated write.
//
// # A conversation
//
// A [Loop] takes a [Conversation] back and forth between a [Model] and a
// registry until the model is done, a bound is reached, or a call needs approval:
//
//	loop := runtime.Loop{Model: model, Tools: tools}
//	var c runtime.Conversation
//	outcome, err := loop.Run(ctx, &c, "Where is my order?")
//
// A conversation is plain data. What happens next depends on it alone, so it can
// be saved, and any process can go on with [Loop.Resume].
//
// The packages toolanthropic, toolopenai and toolgemini below this one supply a
// Model over each provider's SDK, and package tooltest supplies one for tests.
package runtime
