package library.members;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberTest {
    private final Member member = new Member("A-1", "Reader", 40);

    @ParameterizedTest(name = "at {0}: {1}")
    @CsvSource({"6, true", "12, true", "30, false", "70, false"})
    void isAChildWhenYoung(int age, boolean isChild) {
        assertEquals(isChild, new Member("A-2", "Reader", age).isChild());
    }

    @Test
    void aNewMemberMayBorrow() {
        assertTrue(member.mayBorrow(0));
    }

    @Test
    void aNewMemberHasNoHistory() {
        assertTrue(member.history().isEmpty());
    }

    @Test
    void aSmallDebtIsTolerated() {
        member.account().charge(new Money(200));
        assertTrue(member.mayBorrow(0));
        assertTrue(member.mayRenew());
    }

    @Test
    void aLargeDebtStopsBorrowing() {
        member.account().charge(new Money(2500));
        assertFalse(member.mayBorrow(0));
    }
}
