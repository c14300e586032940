package library.catalogue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class CopyTest {
    private final Book book = new Book("Tides", "Oceans", 200);
    private final Copy copy = book.addCopy("B1");

    @Test
    void startsOnTheShelf() {
        assertTrue(copy.isOnShelf());
        assertTrue(book.hasCopyOnShelf());
    }

    @Test
    void isLabelledWithTitleAndBarcode() {
        assertEquals("Tides [B1]", copy.label());
    }

    @Test
    void leavesTheShelfWhenLent() {
        copy.lend();
        assertTrue(copy.isOnLoan());
        assertFalse(copy.isOnShelf());
    }

    @Test
    void leavesTheShelfWhenSetAside() {
        copy.setAside();
        assertFalse(copy.isOnShelf());
    }

    @Test
    void returnsToTheShelf() {
        copy.lend();
        copy.shelve();
        assertTrue(copy.isOnShelf());
    }
}
