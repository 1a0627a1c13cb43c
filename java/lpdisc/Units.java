package lpdisc;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import weka.core.Attribute;

/** A value as a person reads it, with every digit that it has. Internal. */
public final class Units {
  private static final String UNIT_KEY = "lpdisc.unit";
  private static final String BLANK_KEY = "lpdisc.blank";
  private static final long MICROSECONDS_A_DAY = 86_400_000_000L;

  private Units() {}

  /** Returns an attribute for a duration. To Weka it is a number of milliseconds. */
  public static Attribute duration(String name) {
    return new Attribute(name, Notes.of(Map.of(UNIT_KEY, "duration")));
  }

  /** A column that had no value in training, and so may as well be one of text. */
  public static Attribute blank(String name) {
    return new Attribute(name, Notes.of(Map.of(BLANK_KEY, "true")));
  }

  static boolean isBlank(Attribute attribute) {
    return Notes.read(attribute, BLANK_KEY) != null;
  }

  public static boolean isTime(Attribute attribute) {
    return attribute.isDate() || Notes.read(attribute, UNIT_KEY) != null;
  }

  public static String text(Attribute attribute, double value) {
    if (Double.isInfinite(value)) {
      return Double.toString(value);
    }
    if (attribute.isDate()) {
      return date(Math.round(1000 * Dates.inUtc(value, attribute)));
    }
    if (isTime(attribute)) {
      return duration(Math.round(1000 * value));
    }
    BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
    return Math.abs(value) < 1e-6 ? digits.toString().replace('E', 'e') : digits.toPlainString();
  }

  private static String date(long microseconds) {
    Instant instant = Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS);
    LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }

  /** Returns a duration as pandas spells it. */
  private static String duration(long microseconds) {
    long days = Math.floorDiv(microseconds, MICROSECONDS_A_DAY);
    LocalTime rest = LocalTime.ofNanoOfDay(1000 * Math.floorMod(microseconds, MICROSECONDS_A_DAY));
    return days + (days < 0 ? " days +" : " days ") + DateTimeFormatter.ISO_LOCAL_TIME.format(rest);
  }
}
