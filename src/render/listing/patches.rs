//! An entry with each symbol's own patch.

use itertools::Itertools;

use super::Listing;
use crate::render::patch;
use crate::review::outline::Entry;
use crate::review::stories::Story;

impl<'c> Listing<'_, 'c> {
    pub(super) fn patches(&mut self, entry: &Entry<'c>) {
        for story in entry.stories() {
            self.title(story);
            if story.symbol.details.has_transfer {
                // Its own patch would show the statements that went with it twice.
                let edits = story.symbol.details.edits.iter().collect_vec();
                self.edits(
                    &edits,
                    story.symbol.site().map_or("", |site| &site.path),
                    false,
                );
            } else {
                self.sites(story);
            }
            self.uses(story);
        }
    }

    fn sites(&mut self, story: &Story) {
        let own = story
            .symbol
            .changed_sites()
            .sorted_by_key(|pair| !pair.is_definition);
        patch::print_each(self.terminal, own.chain(story.sites_outside()));
    }
}
