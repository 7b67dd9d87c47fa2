package toolgemini_test

import (
	"context"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolgemini"
)

var tools *runtime.Registry // from the generated function Tools

func ExampleNew() {
	client, err := genai.NewClient(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	model := toolgemini.New(client, "gemini-3.8-flash", nil)
	loop := runtime.Loop{Model: model, Tools: tools}
	out, err := loop.Run(context.Background(), new(runtime.Conversation), "Where is order A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Text)
}
