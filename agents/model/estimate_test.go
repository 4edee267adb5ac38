package model

import (
	"bytes"
	"image"
	"image/png"
	"testing"
)

func TestEstimateCountsImagesByArea(t *testing.T) {
	for size, want := range map[image.Point]int{{4, 3}: leastImageTokens, {1000, 750}: 1000, {2500, 2000}: mostImageTokens} {
		var file bytes.Buffer
		if err := png.Encode(&file, image.NewGray(image.Rectangle{Max: size})); err != nil {
			t.Fatal(err)
		}
		m := Message{Role: User, Images: [][]byte{file.Bytes()}}
		if got := EstimateTokens(Request{Messages: []Message{m}}) - messageOverhead; got != want {
			t.Errorf("%v counts %d tokens, want %d", size, got, want)
		}
	}
}
