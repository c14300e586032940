//! Builds HTML. Markup can only be a literal, so every name reaches the document through the escaping.

use quick_xml::escape::escape;

use crate::diagram::Diagram;

#[derive(Default)]
pub struct Markup(pub String);

impl Markup {
    pub fn tags(&mut self, tags: &'static str) -> &mut Markup {
        self.0 += tags;
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Markup {
        self.0 += &escape(text.replace(
            |it: char| it.is_control() && !it.is_whitespace(),
            "\u{fffd}",
        ));
        self
    }

    pub fn element(&mut self, name: &'static str, text: &str) -> &mut Markup {
        self.tags("<").tags(name).tags(">").text(text);
        self.tags("</").tags(name).tags(">\n")
    }

    /// The diagram's own writer has escaped its text.
    pub fn diagram(&mut self, diagram: &Diagram) {
        self.tags("<figure>").0 += &diagram.svg;
        self.tags("</figure>\n");
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        self.tags("<ul>");
        for item in items {
            self.element("li", &item);
        }
        self.tags("</ul>\n");
    }

    pub fn table<const N: usize>(
        &mut self,
        headings: [&'static str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        self.tags("<table><thead><tr>");
        for heading in headings {
            self.element("th", heading);
        }
        self.tags("</tr></thead><tbody>\n");
        for row in rows {
            self.tags("<tr>");
            for cell in row {
                self.tags("<td>").text(&cell).tags("</td>");
            }
            self.tags("</tr>\n");
        }
        self.tags("</tbody></table>\n");
    }

    /// A browser lays out nothing of what is folded, so a report of any size opens.
    pub fn folded(&mut self, summary: &str, content: impl FnOnce(&mut Markup)) {
        content(self.tags("<details>").element("summary", summary));
        self.tags("</details>\n");
    }
}
