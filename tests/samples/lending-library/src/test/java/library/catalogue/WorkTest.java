package library.catalogue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "   "})
    void needsATitle(String title) {
        assertThrows(IllegalArgumentException.class, () -> new Book(title, "Poetry", 80));
    }

    @Nested
    class Books {
        @ParameterizedTest(name = "{0} pages go out for {1} days")
        @CsvSource({"80, 21", "320, 21", "599, 21", "600, 28", "1200, 28"})
        void loanPeriod(int pages, int days) {
            assertEquals(days, new Book("Tides", "Oceans", pages).loanDays());
        }

        @Test
        void suitAnyAge() {
            assertTrue(new Book("Tides", "Oceans", 200).isSuitableAt(4));
        }
    }

    @Nested
    class Films {
        private final Film film = new Film("The Long Night", "Thriller", 1, 15);

        @Test
        void loanPeriod() {
            assertEquals(7, film.loanDays());
        }

        @Test
        void costMoreThanBooksWhenLate() {
            assertTrue(film.dailyFineInCents() > new Book("Tides", "Oceans", 200).dailyFineInCents());
        }

        @ParameterizedTest(name = "at {0}: {1}")
        @CsvSource({"9, false", "40, true"})
        void haveAMinimumAge(int age, boolean isSuitable) {
            assertEquals(isSuitable, film.isSuitableAt(age));
        }
    }
}
