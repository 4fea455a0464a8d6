def line(what, figure, target, met):
    print(f"{what:<52}{figure:<36}{target:<20}{'met' if met else 'missed'}", flush=True)
