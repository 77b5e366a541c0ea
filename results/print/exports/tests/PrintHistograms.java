// Reads an exported log with Java's HdrHistogram, and prints what `export --format hgrm` should:
//   java -cp /usr/share/java/hdrhistogram.jar PrintHistograms.java FILE.hlog
import java.io.FileNotFoundException;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;

public class PrintHistograms {
    public static void main(String[] args) throws FileNotFoundException {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        HistogramLogReader log = new HistogramLogReader(args[0]);
        String gap = "";
        for (Histogram next; (next = (Histogram) log.nextIntervalHistogram()) != null; gap = "\n") {
            out.printf("%s# %s, in ns%n", gap, URLDecoder.decode(next.getTag(), StandardCharsets.UTF_8));
            next.outputPercentileDistribution(out, 1.0);
        }
    }
}
