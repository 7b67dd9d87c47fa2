package toolanthropic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolanthropic"
)

var tools *runtime.Registry // from the generated function Tools

func ExampleNew() {
	model := toolanthropic.New(anthropic.NewClient(), anthropic.MessageNewParams{
		Model: anthropic.ModelClaudeSonnet5_5,
	})
	loop := runtime.Loop{Model: model, Tools: tools}
	var conv runtime.Conversation
	out, err := loop.Run(context.Background(), &conv, "Where is order A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Text)
}
