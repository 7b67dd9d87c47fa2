package lint

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/toolgen/toolgen/internal/words"
)

// The rules cannot tell what a word of another language means. But a name is in
// English, and a text with no more words than the name can only be translating it.

// genericElsewhere are the generic words of Chinese, Japanese, Korean and Russian:
// get, query, run, information, data, list, tool, specified, all, by and the like.
var genericElsewhere = regexp.MustCompile(`获取|獲取|查询|查詢|查看|返回|列出|执行|调用|信息|資訊|数据|详情|详细|列表|` +
	`根据|通过|进行|可用|特定|给定|工具|功能|接口|用于|指定|所有|全部|相关|一个|新的|操作|的|了|取得|情報|一覧|データ|ツール|実行|詳細|` +
	`(조회|가져오|가져옵|반환|정보|목록|도구|실행|지정|특정)\S*|(получ|возвра|информац|список|данны|выполн|указан|нов[ыоу])\S*`)

// foreignGeneric are the articles, prepositions and generic words of Spanish,
// Portuguese, French, Italian and German, without their accents.
var foreignGeneric = words.NewSet("el la los las del de un una por para con todos todas os um uma da dos das pelo " +
	"le les des du une pour tous il gli di della der die das den ein eine einen fur von alle " +
	"obtener obtiene devuelve obter obtem retorna recupera recuperar lista listar liste lister obtenir recupere " +
	"nuevo nueva novo nova nouveau nouvelle nuovo nuova neue neuen neues existente existant " +
	"especifico especifica specifique specifico bestimmten " +
	"informacion informacoes informations informazioni informationen " +
	"datos dados donnees daten detalles detalhes abrufen")

// countForeignWords returns how many words of substance text has, if it is in
// one of the languages of foreignGeneric.
func countForeignWords(text string) (count int, foreign bool) {
	all := words.Split(withoutAccents.Replace(strings.ToLower(text)))
	for _, w := range all {
		if !foreignGeneric.Has(w) {
			count++
		}
	}
	return count, len(all)-count >= 2 && !words.IsEnglish(text)
}

// countOtherWords estimates how many words of substance text has in scripts other
// than Latin. Some of them put no spaces between words.
func countOtherWords(text string) int {
	if !words.HasOtherScript(text) {
		return 0
	}
	count := 0
	text = genericElsewhere.ReplaceAllString(strings.ToLower(text), " ")
	isBreak := func(r rune) bool {
		// Hiragana spells endings and particles.
		return !unicode.In(r, unicode.Letter, unicode.Mark) || unicode.In(r, unicode.Latin, unicode.Hiragana)
	}
	for run := range strings.FieldsFuncSeq(text, isBreak) {
		switch letters := []rune(run); {
		case unicode.Is(unicode.Han, letters[0]):
			count += max(len(letters)/2, 1)
		case unicode.In(letters[0], unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			count += (len(letters) + 4) / 5
		case len(letters) > 2 || unicode.Is(unicode.Hangul, letters[0]):
			count++
		}
	}
	return count
}
