package toolopenai_test

import (
	"context"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/toolopenai"
)

var tools *runtime.Registry // from the generated function Tools

func ExampleNew() {
	model := toolopenai.New(openai.NewClient(), responses.ResponseNewParams{Model: "gpt-6-astra"}, toolopenai.Strict())
	loop := runtime.Loop{Model: model, Tools: tools}
	out, err := loop.Run(context.Background(), new(runtime.Conversation), "Where is order A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Text)
}

func ExampleNewChat() {
	ollama := openai.NewClient(option.WithBaseURL("http://localhost:11434/v1"), option.WithAPIKey("unused"))
	model := toolopenai.NewChat(ollama, openai.ChatCompletionNewParams{Model: "qwen3"}, toolopenai.Local())
	loop := runtime.Loop{Model: model, Tools: tools}
	out, err := loop.Run(context.Background(), new(runtime.Conversation), "Where is order A-1042?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Text)
}
